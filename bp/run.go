package bp

import (
	"context"

	"github.com/quietplant/quietplant/csp"
)

// Run iterates eq. 1 until the messages converge or MaxSweeps is reached. When the context ends it returns the
// context's error, with the result so far if the messages were already set up.
func Run(ctx context.Context, in *csp.Instance, options Options) (*Result, error) {
	s, err := newState(ctx, in, options)
	if err != nil {
		return nil, err
	}
	stop := stoppingRule{tolerance: s.options.Tolerance, floor: s.precision()}
	return s.iterate(ctx, func(r *Result) bool { return stop.met(r.Change) })
}

// iterate sweeps until converged says so.
func (s *state) iterate(ctx context.Context, converged func(*Result) bool) (*Result, error) {
	r := &Result{state: s}
	for r.Sweeps < s.options.MaxSweeps && !r.Converged {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		change := s.sweep(ctx)
		if err := ctx.Err(); err != nil {
			return r, err
		}
		r.Sweeps, r.Change = r.Sweeps+1, change
		r.Converged = converged(r)
		if s.options.Trace != nil {
			s.options.Trace(r)
		}
	}
	return r, nil
}

// stoppingRule decides convergence from the mean change of each sweep.
type stoppingRule struct {
	tolerance float64
	floor     float64 // rounding alone may cause a change this large
	calm      int     // sweeps in a row with a tiny change
	first     float64 // the change in the first of them
}

func (r *stoppingRule) met(change float64) bool {
	const tiny, patience = 1e-6, 10
	switch {
	case r.tolerance != 0:
		return change < r.tolerance
	case change >= max(tiny, r.floor):
		r.calm = 0
	case r.calm == 0 || change > r.first:
		r.calm, r.first = 1, change
	default:
		r.calm++
	}
	return change == 0 || r.calm == patience
}

// Factorized checks Definition 4 on one instance, which should be large: whether the messages converge from a
// random start to a point where almost all are equal. It ignores the start in the options.
func Factorized(ctx context.Context, in *csp.Instance, options Options) (bool, error) {
	options.Start = Random()
	r, err := Run(ctx, in, options)
	if err != nil {
		return false, err
	}
	return r.Converged && r.Uniform(), nil
}
