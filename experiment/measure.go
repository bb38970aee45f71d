package experiment

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/theory"
)

// Measure is what a sweep finds out in each trial. It is a pointer to a struct of parameters, such as [*Count],
// whose JSON is stored with the sweep.
type Measure interface {
	// Name is the word after --measure.
	Name() string
	// Flags declares the parameters as command-line flags.
	Flags(*flag.FlagSet)

	// prepare fills in default parameters and refuses a sweep that cannot work, before anything is written.
	prepare(spec *Spec, points []Point) error
	// run performs one trial, on one thread. An error stops the sweep; running out of budget is an outcome.
	run(context.Context, trial) (journal.Result, error)
	// quantities lists the columns of the summary.
	quantities(Spec) []quantity
}

// A measure may also have the methods of these interfaces.
type (
	// comparer runs every trial once for each variant, on the same instance, and gets a row for each.
	comparer interface {
		variants() (column string, labels []string)
	}
	// reporter adds its own tables, plots and caveats to a report.
	reporter interface {
		report(*Summary, *reportFolder)
		caveats(*Summary) []string
	}
	// rationer runs fewer trials at once than there are threads, if more would not fit in memory.
	rationer interface {
		threads(spec Spec, largestN, wanted int) int
	}
	// sizer gives the sizes a meaning other than the number of variables.
	sizer interface {
		sizeName() string
	}
)

// quantity is one figure of a grid point.
type quantity struct {
	name     string // of its column and its plot; it has "seconds" in it if it depends on the machine's speed
	label    string // of the plot's axis; without one there is no plot
	log      bool   // it scales with the size, so it is drawn on a log axis and also against the size
	estimate func(*sample) Estimate
	limit    func(csp.Rule, theory.Degrees) float64 // the theory's value on large graphs, if any; may be NaN
}

// measures holds the constructor that each measure's file registers.
var measures = map[string]func() Measure{}

func register[M any, P interface {
	*M
	Measure
}]() {
	measures[P(new(M)).Name()] = func() Measure { return P(new(M)) }
}

// MeasureNames lists what [NewMeasure] accepts.
func MeasureNames() []string { return slices.Sorted(maps.Keys(measures)) }

// NewMeasure returns the measure of that name, in any letter case, with its default parameters.
func NewMeasure(name string) (Measure, error) {
	create := measures[strings.ToLower(strings.TrimSpace(name))]
	if create == nil {
		return nil, fmt.Errorf("no measure %.40q; there are %s", name, strings.Join(MeasureNames(), ", "))
	}
	return create(), nil
}

// variantsOf gives a measure that compares nothing a single variant, with no column.
func variantsOf(m Measure) (column string, labels []string) {
	if c, ok := m.(comparer); ok {
		return c.variants()
	}
	return "", []string{""}
}

func sizeNameOf(m Measure) string {
	if s, ok := m.(sizer); ok {
		return s.sizeName()
	}
	return "N"
}

// ended is a context with which a method checks its arguments and does no work.
func ended() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

// refused reports whether a method that was called with [ended] found fault with its arguments.
func refused(err error) bool { return err != nil && !errors.Is(err, context.Canceled) }
