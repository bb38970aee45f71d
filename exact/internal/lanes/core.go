package lanes

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/quietplant/quietplant/csp"
)

// core looks, by annealing, for a set of size constraints that holds few variables, and returns how many of them
// each variable is in. A search that starts in such a set closes constraints sooner, and so has a smaller tree.
func core(ctx context.Context, in *csp.Instance, size, moves int, rng *rand.Rand) []float64 {
	const stages = 32
	hot, cold := 0.5, 0.15
	order, inside := rng.Perm(in.M()), make([]int32, in.N())
	// shift adds or removes a constraint, and returns the change in the number of variables held.
	shift := func(a int, by int32) (change int32) {
		for _, v := range in.Constraint(a) {
			before := inside[v]
			inside[v] += by
			change += min(before+by, 1) - min(before, 1)
		}
		return change
	}
	for _, a := range order[:size] {
		shift(a, 1)
	}
	mean := make([]float64, in.N())
	for stage := 0; stage < stages && ctx.Err() == nil; stage++ {
		temperature := hot + (cold-hot)*float64(stage)/stages
		var odds [csp.MaxK + 1]uint32
		for loss := range in.Rule().K() + 1 {
			odds[loss] = uint32(math.Exp(-float64(loss)/temperature) * math.MaxUint32)
		}
		for range moves / stages {
			i, j := rng.IntN(size), size+rng.IntN(len(order)-size)
			if loss := shift(order[i], -1) + shift(order[j], 1); loss <= 0 || rng.Uint32() < odds[loss] {
				order[i], order[j] = order[j], order[i]
			} else {
				shift(order[j], -1)
				shift(order[i], 1)
			}
		}
		memory := 0.8
		for v := range mean {
			mean[v] = memory*mean[v] + (1-memory)*float64(inside[v])
		}
	}
	return mean
}
