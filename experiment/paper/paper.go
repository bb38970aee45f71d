// Package paper recomputes the tables and figures of Zdeborová and Krzakala, "Quiet Planting in the Locked Constraint
// Satisfaction Problems". Call [Reproduce] with one of the [Items].
//
// Every number comes from a sweep of package experiment or from package theory. The sweeps stay in the folder, so an
// interrupted run resumes, and one with more trials extends it.
package paper

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/theory"
)

// Item is a table or a figure of the paper.
type Item string

// The items. Figure 1 is a sketch with no data.
const (
	Table1 Item = "table1"
	Table2 Item = "table2"
	Table3 Item = "table3"
	Table4 Item = "table4"
	Fig2   Item = "fig2"
	Fig3   Item = "fig3"
	Fig4   Item = "fig4"
	Fig5   Item = "fig5"
)

// Items lists everything that can be reproduced.
func Items() []Item { return []Item{Table1, Table2, Table3, Table4, Fig2, Fig3, Fig4, Fig5} }

// ParseItems reads the name of an item, or "all", in any letter case.
func ParseItems(name string) ([]Item, error) {
	switch item := Item(strings.ToLower(strings.TrimSpace(name))); {
	case item == "all":
		return Items(), nil
	case slices.Contains(Items(), item):
		return []Item{item}, nil
	}
	return nil, fmt.Errorf("the paper has no %.40q to reproduce; choose from table1 to table4, fig2 to fig5, or all", name)
}

// The numbers of instances for each point of Figures 4 and 5.
const (
	DefaultTrials = 500
	FullTrials    = 5000 // as in the paper
)

// Options are the settings of a reproduction. The zero value takes all cores and the default trials.
type Options struct {
	Trials   int    // for each point of a figure; 0 means DefaultTrials. The measured tables take a share of it.
	Seed     string // empty for a fixed one, so that everyone gets the same numbers
	Threads  int
	Progress func(sweep string, done, total int)
}

// Result is what a reproduction made.
type Result struct {
	Paths   []string // the files written: a table as .md and .csv; a figure as .png, .svg, .pdf and .csv
	Text    string   // a table in Markdown, aligned for a terminal; empty for a figure
	Caveats []string // about trials that ran out of budget
}

// Reproduce computes an item and writes its files into dir, in place of any earlier ones.
func Reproduce(ctx context.Context, dir string, item Item, options Options) (Result, error) {
	options.Trials, options.Seed = cmp.Or(options.Trials, DefaultTrials), cmp.Or(options.Seed, "paper")
	compute, ok := map[Item]func(*run){
		Table1: (*run).table1, Table2: (*run).table2, Table3: (*run).table3, Table4: (*run).table4,
		Fig2: (*run).fig2, Fig3: (*run).fig3, Fig4: (*run).fig4, Fig5: (*run).fig5,
	}[item]
	if !ok || options.Trials < 0 {
		return Result{}, fmt.Errorf("cannot reproduce %.40q with %d trials", item, options.Trials)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Result{}, err
	}
	r := &run{ctx: ctx, dir: dir, item: item, options: options}
	compute(r)
	return r.Result, r.err
}

// run is one reproduction. After its first error it runs and writes nothing more.
type run struct {
	Result
	ctx     context.Context
	dir     string
	item    Item
	options Options
	err     error
}

// twoInFour is the rule of the paper's experiments.
func twoInFour() csp.Rule { return csp.MustParseRule("2-in-4") }

// poisson takes a mean that is known to be in range.
func poisson(mean float64) theory.Degrees {
	degrees, _ := theory.Poisson(mean)
	return degrees
}

// sweep runs 2-in-4 on truncated Poisson graphs, in a folder of that name. It returns nil after an error.
func (r *run) sweep(name string, means []float64, spec experiment.Spec) *experiment.Summary {
	if r.err != nil {
		return nil
	}
	spec.Rule, spec.Seed = twoInFour(), r.options.Seed+" "+name
	for _, mean := range means {
		spec.Degrees = append(spec.Degrees, poisson(mean))
	}
	options := experiment.Options{Threads: r.options.Threads}
	if r.options.Progress != nil {
		options.Progress = func(done, total int) { r.options.Progress(name, done, total) }
	}
	dir := filepath.Join(r.dir, "sweeps", name)
	summary, err := experiment.Run(r.ctx, dir, spec, options)
	if err == nil {
		_, err = summary.Report(dir, experiment.ReportOptions{})
	}
	if r.err = err; err != nil {
		return nil
	}
	return summary
}

func (r *run) write(extension string, fill func(io.Writer) error) {
	if r.err != nil {
		return
	}
	path := filepath.Join(r.dir, string(r.item)+"."+extension)
	if r.err = files.Write(path, files.Options{Force: true}, fill); r.err == nil {
		r.Paths = append(r.Paths, path)
	}
}
