package linear

import (
	"context"
	"math"
	"math/bits"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
)

// list reports every point of the space, each a solution under a parity rule, in the order of a Gray code.
func (s *Space) list(ctx context.Context, job engine.Job) error {
	dimension := s.Dimension()
	if s.in.Rule().Symmetric() && dimension > 0 {
		dimension-- // the last parameter is a variable, and stays false
	}
	// No run outlasts a 64-bit counter, so the further basis vectors are never needed.
	point, basis := s.solutions.Span(min(dimension, 64))
	batch := 0
	if job.Visit == nil {
		batch = min(dimension, 32)
	}
	for step := uint64(1); ctx.Err() == nil; step++ {
		if job.Visit == nil {
			job.Add(1 << batch)
		} else {
			x := make(csp.Assignment, s.in.N())
			for v := range x {
				x[v] = s.field.Get(point, v) == 1
			}
			job.Visit(x)
		}
		flipped := bits.TrailingZeros64(step)
		if flipped >= dimension-batch {
			return nil
		}
		if flipped >= 10 {
			job.Progress(math.Ldexp(float64(step), batch-dimension))
		}
		s.field.Add(point, point, basis[flipped])
	}
	return ctx.Err()
}
