package certify

import (
	"context"
	"math"

	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/exact"
)

// Estimate is the time of one count on one thread, good to a small factor and possibly +Inf. It comes from a sample
// instance, and takes a few seconds at most.
func Estimate(ctx context.Context, spec ensemble.Spec) (seconds float64, err error) {
	in, _, err := ensemble.Generate(ctx, spec, "estimate", 0)
	if err != nil {
		return 0, err
	}
	cost, err := exact.Estimate(ctx, in)
	return cost.Seconds, err
}

// LargestN is about the largest possible size, up to spec.N, whose [Estimate] is within the given time. It is 0 if
// none is.
func LargestN(ctx context.Context, spec ensemble.Spec, seconds float64) (int, error) {
	// It climbs from below, as small instances are quick to estimate.
	const firstN, growth = 32, 1.3
	limit, fitting, fittingCost := spec.N, 0, 0.0
	for n := firstN; fitting < limit; n = int(growth * float64(spec.N)) {
		spec.N = min(n, limit)
		if _, spec.N = spec.Nearest(); spec.N == 0 || spec.N > limit {
			break
		}
		cost, err := Estimate(ctx, spec)
		if err != nil {
			return 0, err
		}
		if cost <= seconds {
			fitting, fittingCost = spec.N, cost
			continue
		}
		if fittingCost > 0 { // the cost is exponential in between
			spec.N = fitting + int(float64(spec.N-fitting)*math.Log(seconds/fittingCost)/math.Log(cost/fittingCost))
			fitting, _ = spec.Nearest()
		}
		break
	}
	return fitting, nil
}
