package bp

import (
	"context"
)

// sweepSequential is a sweep of section 6.2. It returns the summed change of the messages.
func (s *state) sweepSequential(ctx context.Context) (change float64) {
	for a := len(s.order); a < s.in.M(); a++ {
		s.order = append(s.order, int32(a))
	}
	s.rng.Shuffle(len(s.order), func(i, j int) { s.order[i], s.order[j] = s.order[j], s.order[i] })
	w := scalarWorker{state: s}
	for done, a := range s.order {
		if done%4096 == 0 && ctx.Err() != nil {
			break
		}
		change += w.renew(int(a) * s.k)
	}
	return change
}
