package experiment

import (
	"context"
	"errors"
	"flag"
	"math/bits"

	"github.com/quietplant/quietplant/certify"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/quantum"
)

func init() { register[Gap]() }

// Gap computes the smallest quantum annealing gap, as [quantum.Gap] does, of instances that are certified to have a
// unique solution. Its columns are "median_gap" and "s", the mean of where that gap lies.
type Gap struct{}

// Name is "gap".
func (*Gap) Name() string { return "gap" }

// Flags declares none.
func (*Gap) Flags(*flag.FlagSet) {}

func (*Gap) prepare(spec *Spec, points []Point) error {
	if spec.Random {
		return errors.New("the gap needs a unique solution, which only the planted ensemble is drawn to have")
	}
	for _, p := range points {
		if err := quantum.Check(spec.Rule, p.N, quantum.Options{}); err != nil {
			return err
		}
	}
	return certifiable(*spec, points)
}

// threads uses that twice the trials need as much memory as one more variable.
func (*Gap) threads(spec Spec, largestN, wanted int) int {
	for wanted > 1 && quantum.Check(spec.Rule, largestN+bits.Len(uint(wanted-1)), quantum.Options{}) != nil {
		wanted = (wanted + 1) / 2
	}
	return wanted
}

func (*Gap) run(ctx context.Context, t trial) (journal.Result, error) {
	unique, err := t.uniqueInstance(ctx)
	if errors.Is(err, certify.ErrOutOfTries) {
		return journal.Result{Outcome: outOfBudget, Note: err.Error()}, nil
	}
	if err != nil {
		return journal.Result{}, err
	}
	var smallest quantum.Result
	result, err := t.timed(ctx, func(ctx context.Context) (err error) {
		smallest, err = quantum.Gap(ctx, unique.Instance, quantum.Options{Threads: 1})
		return err
	})
	if result.Outcome == finished {
		result.Values["gap"], result.Values["s"] = smallest.Gap, smallest.S
	}
	return result, err
}

func (*Gap) quantities(Spec) []quantity {
	return []quantity{
		{name: "median_gap", label: "median of the smallest gap", log: true, estimate: median("gap")},
		{name: "s", label: "mean s of the smallest gap", estimate: mean("s", 0, 1)},
		seconds(""),
	}
}
