package lanes

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/quietplant/quietplant/csp"
)

// core looks, by annealing, for size constraints that hold few variables, and returns how many of them each variable
// is in, averaged over the last stages. A search that starts there closes constraints sooner, so its tree is smaller.
func core(ctx context.Context, in *csp.Instance, size, moves int, seed uint64) []float64 {
	const stages = 32
	const hot, cold, memory = 0.45, 0.18, 0.85
	source := rand.NewPCG(seed, 0)
	order, mean := rand.New(source).Perm(in.M()), make([]float64, in.N())
	set := coreSet{in, make([]int32, in.N())}
	for _, a := range order[:size] {
		set.add(a, 1)
	}
	inside, outside := order[:size], order[size:]
	for stage := 0; stage < stages && ctx.Err() == nil; stage++ {
		var odds [csp.MaxK + 1]uint64 // of a move that gains so many variables, out of 2^22
		for gain := range in.Rule().K() + 1 {
			odds[gain] = uint64(math.Exp(-float64(gain)/(hot+(cold-hot)*float64(stage)/stages)) * (1 << 22))
		}
		for range moves / stages {
			const low21 = 1<<21 - 1 // three draws from one, since there are fewer than 2^21 constraints
			r := source.Uint64()
			a, b := &inside[r&low21*uint64(len(inside))>>21], &outside[r>>21&low21*uint64(len(outside))>>21]
			if r>>42 < odds[max(set.holding(*b, 0)-set.holding(*a, 1), 0)] {
				set.add(*a, -1)
				set.add(*b, 1)
				*a, *b = *b, *a
			}
		}
		for v, count := range set.counts {
			mean[v] = memory*mean[v] + (1-memory)*float64(count)
		}
	}
	return mean
}

// coreSet is a set of constraints, known by how many of them each variable is in.
type coreSet struct {
	in     *csp.Instance
	counts []int32
}

func (s coreSet) add(a int, times int32) {
	for _, v := range s.in.Constraint(a) {
		s.counts[v] += times
	}
}

// holding is the number of variables of a constraint that have the given count.
func (s coreSet) holding(a int, count int32) (variables int) {
	for _, v := range s.in.Constraint(a) {
		if s.counts[v] == count {
			variables++
		}
	}
	return variables
}
