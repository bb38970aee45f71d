package solve

import (
	"context"
	"errors"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/theory"
	"github.com/quietplant/quietplant/walk"
)

// auto tries what should work at once, then ever longer incomplete attempts while they are far cheaper than the exact
// search, and then that search. The verdict only orders them: it speaks of an ensemble, and the instance may be unlike
// it. All limits are in work and not in time, so the load on the machine does not change the answer.
func (s *solver) auto(ctx context.Context) error {
	const (
		greatestEffort = 32
		secondsPerEdge = 1e-5 // of a round of effort 1, roughly
	)
	if err := s.try(ctx, s.firstAttempts()...); err != nil || s.Status != Unknown {
		return err
	}
	cost, err := exact.Estimate(ctx, s.in)
	if err != nil {
		return err
	}
	round := secondsPerEdge * float64(len(s.in.Legs()))
	for effort := 1; effort <= greatestEffort && 20*round*float64(effort) < cost.Seconds; effort *= 2 {
		damped := func(ctx context.Context) error { return s.propagateAfresh(ctx, 1-1/float64(2+effort)) }
		if err := s.try(ctx, s.reinforcing(effort), damped, s.walking(walk.Search, 100*effort)); err != nil {
			return err
		}
	}
	return s.try(ctx, s.exact)
}

func (s *solver) firstAttempts() []attempt {
	rule, repair := s.in.Rule(), s.walking(walk.Repair, 25)
	switch theory.Assess(rule, theory.DegreesOf(s.in)).Phase {
	case theory.PhaseTrivial, theory.PhaseSparse:
		return []attempt{repair, s.reinforcing(1)}
	case theory.PhaseHard, theory.PhaseDense:
		return []attempt{s.propagate}
	case theory.PhaseLinear:
		if rule.Parity() {
			return []attempt{repair}
		}
		return []attempt{s.propagate}
	default:
		return []attempt{s.propagate, repair, s.reinforcing(1)}
	}
}

// try makes the attempts in turn until one decides. It passes over those that cannot take the instance.
func (s *solver) try(ctx context.Context, attempts ...attempt) error {
	for _, next := range attempts {
		if s.Status != Unknown {
			break
		}
		if err := next(ctx); err != nil && !errors.Is(err, bp.ErrDegree) {
			return err
		}
	}
	return nil
}

func (s *solver) reinforcing(effort int) attempt {
	return func(ctx context.Context) error { return s.reinforce(ctx, s.capped(effort*firstRunSweeps)) }
}

func (s *solver) walking(search localSearch, sweeps int) attempt {
	return func(ctx context.Context) error {
		s.Method = Walk
		return s.local(ctx, search, nil, s.capped(sweeps))
	}
}

func (s *solver) capped(sweeps int) int {
	if s.options.MaxSweeps > 0 {
		return min(sweeps, s.options.MaxSweeps)
	}
	return sweeps
}
