package exact

import (
	"context"
	"math/big"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/exact/internal/lanes"
	"github.com/quietplant/quietplant/exact/internal/lattice"
	"github.com/quietplant/quietplant/internal/kernel"
)

// Method names an engine.
type Method string

// The engines.
const (
	Search      Method = "search"
	Lattice     Method = "lattice"
	Elimination Method = "elimination"
)

// Cost is an estimate for a whole count.
type Cost struct {
	Method  Method  // the engine of the costliest part
	Seconds float64 // on one thread of a 3 GHz core; good to a small factor, and possibly +Inf
}

// Estimate samples the search trees, which takes milliseconds for a short count and a few seconds at most.
func Estimate(ctx context.Context, in *csp.Instance) (Cost, error) {
	parts, _ := split(in)
	total, largest := Cost{Method: Search}, 0.0
	for _, p := range parts {
		cost := choose(ctx, p.instance, 1).Cost
		if total.Seconds += cost.Seconds; cost.Seconds > largest {
			total.Method, largest = cost.Method, cost.Seconds
		}
	}
	return total, ctx.Err()
}

// plan is an engine that is ready to run.
type plan struct {
	Cost
	engine engine.Engine
	known  *big.Int // the count, if it needs no enumeration
}

// choose returns the cheapest plan for a connected instance. It sets up no engine that costs more than the best so far.
func choose(ctx context.Context, in *csp.Instance, threads int) plan {
	search := lanes.New(in, kernel.Best())
	best := plan{Cost: Cost{Search, search.Seconds(ctx)}, engine: search}
	if 2*lattice.SetupSeconds(in) < best.Seconds {
		if e, err := lattice.New(ctx, in, kernel.Best(), threads); err == nil {
			if seconds := e.Seconds(ctx); seconds < best.Seconds {
				best = plan{Cost: Cost{Lattice, seconds}, engine: e}
			}
		}
	}
	return best
}
