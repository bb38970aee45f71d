package bp

import (
	"context"
	"math"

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
	s.field = make([]float32, in.N())
	degree := make([]uint8, in.N())
	for v := range s.field {
		s.field[v] = 1
	}
	for _, v := range s.edges {
		degree[v] = min(degree[v]+1, pulledDegrees-1)
	}
	return s.iterate(ctx, func(r *Result) bool {
		pull := weakestPull + (strongestPull-weakestPull)*float64(r.Sweeps)/float64(s.options.MaxSweeps)
		return r.Sweeps%2 == 0 && s.reinforce(degree, pull) <= in.N()/1000
	})
}

// pulledDegrees bounds the degrees that the pull tells apart.
const pulledDegrees = 16

// reinforce moves the fields, and counts the variables of degree above 1 that are still in doubt.
func (s *state) reinforce(degree []uint8, pull float64) (doubtful int) {
	// A field goes three quarters of the way in its logarithm: it becomes its fourth root times one of these.
	var factors [pulledDegrees][2]float32
	for d := range factors {
		factor := float32(math.Exp2(0.75 * pull * float64(max(0, d-1))))
		factors[d] = [2]float32{1 / factor, factor}
	}
	format, total := s.wideFloat, s.total[:len(s.field)]
	for v, old := range s.field {
		odds, prefers := format.odds(total[v]), 0
		if odds > float64(old) {
			prefers = 1
		}
		root := float32(math.Sqrt(float64(old)))
		s.field[v] = float32(math.Sqrt(float64(root))) * factors[degree[v]%pulledDegrees][prefers]
		total[v] += format.move(odds, float64(s.field[v]/old))
		if degree[v] > 1 && max(total[v], -total[v]) < format.limit/4 {
			doubtful++
		}
	}
	return doubtful
}
