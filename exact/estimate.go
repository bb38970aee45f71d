package exact

import (
	"context"
	"math"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/linear"
)

// quickSeconds is the longest elimination that is run only to describe an instance.
const quickSeconds = 1

// Cost is an estimate for a whole count.
type Cost struct {
	Method  Method  // the engine of the costliest part
	Seconds float64 // on one thread of a 3 GHz core; good to a small factor, and possibly +Inf
}

// Estimate samples the search trees, which takes milliseconds for a short count and seconds for a long one.
func Estimate(ctx context.Context, in *csp.Instance) (Cost, error) {
	parts, _ := split(in)
	total, largest := Cost{Method: Search}, 0.0
	for _, p := range parts {
		cost := estimateConnected(ctx, p.instance)
		if total.Seconds += cost.Seconds; cost.Seconds > largest {
			total.Method, largest = cost.Method, cost.Seconds
		}
	}
	return total, ctx.Err()
}

func estimateConnected(ctx context.Context, in *csp.Instance) Cost {
	if nearlyLinear(in) {
		if setup := linear.SetupSeconds(in); setup > quickSeconds && !math.IsInf(setup, 1) {
			return Cost{Elimination, setup}
		}
	}
	p := choose(ctx, in, 1)
	return Cost{p.method, p.setup + p.count}
}

// FreeDimension is the number of variables that stay free after eliminating the equations that the rule implies
// modulo a prime: N if it implies none, and 0 if they contradict each other. Where elimination would take more than
// about a second, the answer is the lower bound N-M, or 0, and computed is false.
func FreeDimension(ctx context.Context, in *csp.Instance) (dimension int, computed bool) {
	if in.Rule().Modulus() == 1 || in.M() == 0 {
		return in.N(), true
	}
	if linear.SetupSeconds(in) <= quickSeconds {
		if space, err := linear.New(ctx, in, 0); err == nil {
			return space.Dimension(), true
		}
	}
	return max(0, in.N()-in.M()), false
}
