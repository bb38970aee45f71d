package bp

import (
	"context"

	"github.com/quietplant/quietplant/csp"
)

// The pull on a variable, in bits for each of its constraints after the first, at the start of a run and at its end.
// Each rule freezes at a pull of its own between the two, so a slow rise needs no tuning to the rule.
const weakestPull, strongestPull = 0.35, 1.15

// Reinforce is reinforced belief propagation, which below l_d ends at or near a solution: see [Result.Assignment].
//
// Each variable has an extra field. After every second sweep, the field moves most of the way to a pull in favour of
// the value that the variable's messages prefer. The pull rises over MaxSweeps, so a longer run is a gentler one.
// The run has converged once nearly all variables are certain; Tolerance is not used. The result's marginals include
// the fields, and its entropy means nothing.
func Reinforce(ctx context.Context, in *csp.Instance, options Options) (*Result, error) {
	s, err := newState(ctx, in, options)
	if err != nil {
		return nil, err
	}
	field, degree := make([]int32, in.N()), make([]int32, in.N())
	for _, v := range s.edges {
		degree[v]++
	}
	return s.iterate(ctx, func(r *Result) bool {
		if r.Sweeps%2 == 1 {
			return false
		}
		pull := weakestPull + (strongestPull-weakestPull)*float64(r.Sweeps)/float64(s.options.MaxSweeps)
		return s.reinforce(field, degree, int64(s.round(pull))) <= in.N()/1000
	})
}

// reinforce moves the fields, and counts the variables of degree above 1 that are still in doubt.
func (s *state) reinforce(field, degree []int32, pull int64) (doubtful int) {
	limit, total := int64(s.limit), s.total[:len(field)]
	for v, old := range field {
		preference := total[v] - old
		target := min(limit, pull*int64(max(0, degree[v]-1)))
		if preference < 0 {
			target = -target
		}
		field[v] = old + int32((target-int64(old))*45>>6)
		total[v] = preference + field[v]
		if max(total[v], -total[v]) < s.limit/2 && degree[v] > 1 {
			doubtful++
		}
	}
	return doubtful
}
