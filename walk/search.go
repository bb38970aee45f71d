package walk

import (
	"context"

	"github.com/quietplant/quietplant/csp"
)

// The default noise falls geometrically from hottest, in so many stages.
const (
	hottest, cooling = 0.3, 0.86
	stages           = 32
)

// Search is focused Metropolis search. It picks a variable of a violated constraint, and flips it with probability
// Noise^ΔE, where the energy E sums each constraint's distance from an allowed sum. When the context ends it returns
// the result so far with the context's error.
func Search(ctx context.Context, in *csp.Instance, options Options) (Result, error) {
	s, err := newState(in, options)
	if err != nil {
		return Result{}, err
	}
	for stageSweeps := 1; s.active() && ctx.Err() == nil; stageSweeps += (stageSweeps + 1) / 2 {
		noise := hottest
		for range stages {
			if options.Noise > 0 {
				noise = options.Noise
			}
			s.wander(ctx, noise, min(stageSweeps, s.maxSweeps-s.sweeps()))
			noise *= cooling
		}
	}
	if len(s.violated) == 0 {
		return s.result(), nil
	}
	return s.result(), ctx.Err()
}

// wander walks for so many sweeps, or until there is a solution or the context ends.
func (s *state) wander(ctx context.Context, noise float64, sweeps int) {
	var accept [64]uint64 // by ΔE, out of 2^53
	chance := 0x1p53
	for rise := range accept {
		accept[rise], chance = uint64(chance), chance*noise
	}
	k, legs := s.in.Rule().K(), s.in.Legs()
	for end := s.looks + int64(sweeps)*int64(s.in.N()); s.looks < end && len(s.violated) > 0; s.looks++ {
		if s.looks%4096 == 0 && ctx.Err() != nil {
			return
		}
		leg := uint64(s.below(len(s.violated) << 32))
		v := legs[int(s.violated[leg>>32])*k+int(uint64(uint32(leg))*uint64(k)>>32)]
		step, rise := s.step(v), 0
		for _, a := range s.incidence.Of(v) {
			rise += s.cost(s.sum[a], step)
		}
		if rise <= 0 || s.rng.Uint64()>>11 < accept[min(rise, len(accept)-1)] {
			s.flip(v)
		}
	}
}
