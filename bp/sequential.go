package bp

import (
	"context"
	"math"
)

// sweepSequential is a sweep of section 6.2. It returns the summed change of the probabilities.
func (s *state) sweepSequential(ctx context.Context) (change float64) {
	for a := len(s.order); a < s.in.M(); a++ {
		s.order = append(s.order, int32(a))
	}
	s.rng.Shuffle(len(s.order), func(i, j int) { s.order[i], s.order[j] = s.order[j], s.order[i] })
	var c constraint
	keep := s.options.Damping
	for done, a := range s.order {
		if done%4096 == 0 && ctx.Err() != nil {
			break
		}
		first := int(a) * s.k
		s.weighAt(&c, first)
		for i, v := range s.variable[first : first+s.k] {
			old := s.message[first+i]
			odds := power(s.bits(old))
			oldScale, newScale := 1/(1+odds), 1/(c.empty[i]+c.full[i])
			empty := keep*oldScale + (1-keep)*c.empty[i]*newScale
			full := keep*odds*oldScale + (1-keep)*c.full[i]*newScale
			change += math.Abs(empty - oldScale)
			message := s.round(logRatio(full, empty))
			s.message[first+i] = message
			s.total[v] += message - old
		}
	}
	return change
}
