package experiment

import (
	"cmp"
	"context"
	"errors"
	"flag"

	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/solve"
)

func init() { register[Solve]() }

// Solve runs a method of package solve. Its columns are "success", the share of instances that it decides within
// the budget; in the random ensemble "satisfiable"; and the median cost of a decision, "median_seconds" and,
// for a method that works in sweeps, "median_sweeps".
type Solve struct {
	Method    solve.Method `json:"method"`
	MaxSweeps int          `json:"max_sweeps"` // as in [solve.Options]; see [EndlessSweeps]
}

// EndlessSweeps is the budget of walk and reinforce, which never give up by themselves, in a sweep that sets none.
const EndlessSweeps = 10_000

// Name is "solve".
func (*Solve) Name() string { return "solve" }

// Flags declares --method and --max-sweeps.
func (m *Solve) Flags(flags *flag.FlagSet) {
	flags.StringVar((*string)(&m.Method), "method", "auto", "the method's `name`: auto, exact, bp, reinforce or walk")
	flags.IntVar(&m.MaxSweeps, "max-sweeps", 0, "the same (default 10000 for walk and reinforce, if no --timeout)")
}

func (m *Solve) prepare(spec *Spec, _ []Point) (err error) {
	if m.MaxSweeps < 0 {
		return errors.New("the number of sweeps is negative")
	}
	m.Method, err = solve.ParseMethod(string(cmp.Or(m.Method, solve.Auto)))
	if spec.Timeout == 0 && (m.Method == solve.Walk || m.Method == solve.Reinforce) {
		m.MaxSweeps = cmp.Or(m.MaxSweeps, EndlessSweeps)
	}
	return err
}

func (m *Solve) run(ctx context.Context, t trial) (journal.Result, error) {
	in, _, err := t.instance(ctx)
	if err != nil {
		return journal.Result{}, err
	}
	options := solve.Options{Method: m.Method, MaxSweeps: m.MaxSweeps, Seed: t.methodSeed(), Threads: 1}
	var end solve.Result
	result, err := t.timed(ctx, func(ctx context.Context) (err error) {
		end, err = solve.Solve(ctx, in, options)
		return err
	})
	decided := end.Status != solve.Unknown
	result.Values["success"] = bit(decided)
	// How far a method got by a deadline depends on the machine.
	if result.Outcome == finished {
		result.Values["sweeps"] = float64(end.Sweeps + end.WalkSweeps)
	}
	switch {
	case decided:
		result.Outcome, result.Values["satisfiable"] = finished, bit(end.Status == solve.Satisfiable)
	case result.Outcome == finished && m.Method == solve.BP && end.Beliefs != nil && end.Beliefs.Converged:
		result.Outcome = gaveUp
	default:
		result.Outcome = outOfBudget
	}
	return result, err
}

func (m *Solve) quantities(spec Spec) []quantity {
	method := string(m.Method)
	all := []quantity{{name: "success", label: "success rate (" + method + ")", estimate: share("success")}}
	if spec.Random {
		all = append(all, satisfiable())
	}
	if m.Method != solve.Auto && m.Method != solve.Exact {
		label := "median sweeps to solve (" + method + ")"
		all = append(all, quantity{name: "median_sweeps", label: label, log: true, estimate: median("sweeps")})
	}
	return append(all, seconds("median seconds to solve ("+method+")"))
}
