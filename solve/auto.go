package solve

import (
	"context"
	"errors"
	"sync"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/theory"
	"github.com/quietplant/quietplant/walk"
)

// auto tries what should work at once, then ever longer incomplete attempts while they are far cheaper than the exact
// search, and then that search. The verdict only orders them: it speaks of an ensemble, and the instance may be unlike
// it. All limits are in work and not in time, so the load on the machine does not change the answer.
func (s *solver) auto(ctx context.Context) error {
	const (
		benchmarkN     = 1000
		greatestEffort = 32
		secondsPerEdge = 1e-5 // of a round of effort 1, roughly
		// Where solutions are many, a round this short is likelier to find one than the estimate is to save time.
		promisingSeconds = 0.01
	)
	degrees := s.degrees()
	verdict := theory.Assess(s.in.Rule(), degrees)
	if err := s.try(ctx, s.firstAttempts(verdict.Phase, degrees)...); err != nil || s.Status != Unknown {
		return err
	}
	if verdict.Hard && verdict.Solutions != theory.SolutionsMany && s.in.N() <= benchmarkN {
		return s.exact(ctx) // nothing else is likely to work, and an estimate would repeat its set-up
	}
	estimate := sync.OnceValues(func() (exact.Cost, error) { return exact.Estimate(ctx, s.in) })
	for effort := 1; effort <= greatestEffort && s.Status == Unknown; effort *= 2 {
		round := secondsPerEdge * float64(effort*len(s.in.Legs()))
		if verdict.Solutions != theory.SolutionsMany || round > promisingSeconds {
			cost, err := estimate()
			if err != nil {
				return err
			}
			if 20*round >= cost.Seconds {
				break
			}
		}
		damped := func(ctx context.Context) error { return s.propagateAfresh(ctx, 1-1/float64(2+effort)) }
		if err := s.try(ctx, s.reinforcing(effort), damped, s.walking(walk.Search, 100*effort)); err != nil {
			return err
		}
	}
	return s.try(ctx, s.exact)
}

func (s *solver) firstAttempts(phase theory.Phase, degrees theory.Degrees) []attempt {
	rule, repair := s.in.Rule(), s.walking(walk.Repair, 25)
	switch {
	case phase == theory.PhaseTrivial || phase == theory.PhaseSparse || rule.Parity() && pathsSpan(rule, degrees):
		return []attempt{repair, s.reinforcing(1)}
	case rule.Parity(): // belief propagation learns nothing from it
		return nil
	case phase == theory.PhaseHard || phase == theory.PhaseDense || phase == theory.PhaseLinear:
		return []attempt{s.propagate}
	}
	return []attempt{s.propagate, repair, s.reinforcing(1)}
}

// pathsSpan reports whether a path of variables of degree 2 has more than one way on from a parity constraint.
// That is to be below l_d, where repair is quicker than elimination.
func pathsSpan(rule csp.Rule, degrees theory.Degrees) bool {
	for _, weight := range degrees.Weights() {
		if weight.Degree == 2 {
			return float64(rule.K()-1)*2*weight.Share > degrees.Mean()
		}
	}
	return false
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
