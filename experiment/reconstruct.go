package experiment

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/theory"
)

func init() { register[Reconstruct]() }

// Reconstruct measures how much the leaves of a tree tell of its root, as [theory.Reconstruct] does.
// The sweep's sizes are depths, and a trial is one population. Its column is "information".
type Reconstruct struct {
	Noise      float64 `json:"noise"`      // the probability that a leaf is shown flipped
	Erased     float64 `json:"erased"`     // the probability that a leaf is not shown
	Population int     `json:"population"` // 0 means 2000
}

const defaultPopulation = 2000

// Name is "reconstruct".
func (*Reconstruct) Name() string { return "reconstruct" }

// Flags declares --noise, --erased and --population.
func (m *Reconstruct) Flags(flags *flag.FlagSet) {
	flags.Float64Var(&m.Noise, "noise", 0, "the `probability` that a leaf is shown flipped")
	flags.Float64Var(&m.Erased, "erased", 0, "the `probability` that a leaf is not shown")
	flags.IntVar(&m.Population, "population", defaultPopulation, "the `number` of messages on a level")
}

func (*Reconstruct) sizeName() string { return "depth" }

func (m *Reconstruct) prepare(spec *Spec, _ []Point) error {
	m.Population = cmp.Or(m.Population, defaultPopulation)
	switch {
	case spec.Random:
		return errors.New("a tree always has a solution drawn on it, so reconstruct has no random ensemble")
	case m.Noise == 0 && m.Erased == 0 && spec.Rule.Locked():
		return errors.New("under a locked rule exact leaves always imply the root; " +
			"give some noise, such as --noise 0.001, or erase leaves, such as --erased 0.99")
	case spec.Sizes[len(spec.Sizes)-1] > theory.MaxDepth:
		return fmt.Errorf("the depth is at most %d", theory.MaxDepth)
	}
	for _, degrees := range spec.Degrees {
		if _, err := theory.Reconstruct(ended(), spec.Rule, degrees, m.tree(1, "")); refused(err) {
			return err
		}
	}
	return nil
}

func (m *Reconstruct) tree(depth int, seed string) theory.Tree {
	return theory.Tree{Depth: depth, Population: m.Population, Noise: m.Noise, Erased: m.Erased, Seed: seed}
}

func (m *Reconstruct) run(ctx context.Context, t trial) (journal.Result, error) {
	var information float64
	result, err := t.timed(ctx, func(ctx context.Context) (err error) {
		information, err = theory.Reconstruct(ctx, t.Rule, t.Degrees, m.tree(t.N, t.seed))
		return err
	})
	if result.Outcome == finished {
		result.Values["information"] = information
	}
	return result, err
}

func (*Reconstruct) quantities(Spec) []quantity {
	return []quantity{
		{name: "information", label: "what the leaves tell of the root", estimate: mean("information", -1, 1)},
		seconds(""),
	}
}
