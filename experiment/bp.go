package experiment

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/journal"
)

func init() { register[BP]() }

// BP runs belief propagation. Its columns are "success", the share of runs that end at the planted solution;
// "overlap" with it; "converged"; "uniform", the share that end with almost all messages equal; the mean of the
// "sweeps" that were run; and "median_sweeps" to converge.
// In the random ensemble, success is ending at any solution, and there is no overlap.
type BP struct {
	Start     string  `json:"start"`      // "random", the default, or "planted"
	Noise     float64 `json:"noise"`      // the random share of each message at a planted start; 0 means 0.01
	Paper     bool    `json:"paper"`      // use the schedule and the stopping rule of [bp.Paper]
	Tolerance float64 `json:"tolerance"`  // as in [bp.Options]
	MaxSweeps int     `json:"max_sweeps"` // the budget of a run, as in [bp.Options]
}

// successOverlap leaves room for the loops of variables of degree 2, which BP cannot decide.
const successOverlap = 0.95

// Name is "bp".
func (*BP) Name() string { return "bp" }

// Flags declares --start, --noise, --paper, --tolerance and --max-sweeps.
func (m *BP) Flags(flags *flag.FlagSet) {
	flags.StringVar(&m.Start, "start", "random", "the `kind` of first messages: random or planted")
	flags.Float64Var(&m.Noise, "noise", 0, "the random `share` of a planted start (default 0.01)")
	flags.BoolVar(&m.Paper, "paper", false, "use the schedule and stopping rule of the paper's Figure 5")
	flags.IntVar(&m.MaxSweeps, "max-sweeps", bp.DefaultMaxSweeps, "the budget of a run, as a `number` of sweeps")
	flags.Func("tolerance", "stop below this mean `change` of a message; 0 runs all sweeps", func(text string) error {
		tolerance, err := strconv.ParseFloat(text, 64)
		if err != nil || !(tolerance >= 0 && tolerance < 1) {
			return errors.New("give a number from 0 to 1")
		}
		m.Tolerance = cmp.Or(tolerance, bp.Off)
		return nil
	})
}

func (m *BP) prepare(spec *Spec, _ []Point) error {
	m.Start, m.MaxSweeps = cmp.Or(strings.ToLower(m.Start), "random"), cmp.Or(m.MaxSweeps, bp.DefaultMaxSweeps)
	switch {
	case m.Start != "random" && m.Start != "planted":
		return fmt.Errorf("the start is %.40q, and must be random or planted", m.Start)
	case m.Start == "planted" && spec.Random:
		return errors.New("a random instance has no planted solution to start from")
	case m.Start == "random" && m.Noise != 0:
		return errors.New("noise applies only to a planted start")
	case m.Noise < 0 || m.Noise > 1 || m.MaxSweeps < 0 || m.Tolerance < 0 && m.Tolerance != bp.Off:
		return errors.New("the noise must be from 0 to 1, and the sweeps and the tolerance positive")
	case m.Start == "planted":
		m.Noise = cmp.Or(m.Noise, 0.01)
	}
	return nil
}

func (m *BP) run(ctx context.Context, t trial) (journal.Result, error) {
	in, key, err := t.instance(ctx)
	if err != nil {
		return journal.Result{}, err
	}
	options := bp.Options{Seed: t.methodSeed()}
	if m.Paper {
		options = bp.Paper(options.Seed)
	}
	options.Threads, options.MaxSweeps, options.Tolerance = 1, m.MaxSweeps, cmp.Or(m.Tolerance, options.Tolerance)
	if m.Start == "planted" {
		options.Start = bp.Planted(key.Solution, m.Noise)
	}
	var end *bp.Result
	result, err := t.timed(ctx, func(ctx context.Context) (err error) {
		end, err = bp.Run(ctx, in, options)
		return err
	})
	if err != nil || result.Outcome == outOfBudget {
		return result, err
	}
	if !end.Converged && m.Tolerance != bp.Off {
		result.Outcome = outOfBudget
	}
	result.Values["converged"], result.Values["sweeps"] = bit(end.Converged), float64(end.Sweeps)
	result.Values["uniform"] = bit(end.Uniform())
	if t.Random {
		result.Values["success"] = bit(csp.Check(in, end.Assignment()) == nil)
		return result, nil
	}
	overlap := end.Overlap(key.Solution)
	result.Values["overlap"], result.Values["success"] = overlap, bit(overlap >= successOverlap)
	return result, nil
}

func (m *BP) quantities(spec Spec) []quantity {
	all := []quantity{{name: "success", label: "share of runs that find a solution", estimate: share("success")}}
	if !spec.Random {
		all[0].label = "share of runs that find the planted solution"
		all = append(all,
			quantity{name: "overlap", label: "overlap with the planted solution", estimate: mean("overlap", 0, 1)})
	}
	capped := fmt.Sprintf("mean sweeps of a run (at most %d)", m.MaxSweeps)
	return append(all,
		quantity{name: "converged", estimate: share("converged")},
		quantity{name: "uniform", label: "share of runs that end uniform", estimate: share("uniform")},
		quantity{name: "sweeps", label: capped, estimate: mean("sweeps", 0, float64(m.MaxSweeps))},
		quantity{name: "median_sweeps", estimate: median("sweeps")},
		seconds(""))
}
