package exact

import (
	"context"
	"math"
	"math/big"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/exact/internal/lanes"
	"github.com/quietplant/quietplant/exact/internal/lattice"
	"github.com/quietplant/quietplant/exact/internal/linear"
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

const (
	hopelessDimension = 200  // free variables after elimination, which no search gets through
	orderingSeconds   = 1e-5 // times their number squared: the cost of ordering them and sampling that search
)

// plan is an engine that is ready to run.
type plan struct {
	method       Method
	engine       engine.Engine
	known        *big.Int // the count, if it needs no enumeration
	setup, count float64  // estimated seconds, already spent and still to come
}

// choose returns the cheapest plan for a connected instance. It sets up no engine that costs more than the best so far.
func choose(ctx context.Context, in *csp.Instance, threads int) plan {
	best := plan{count: math.Inf(1)}
	consider := func(p plan) {
		if p.engine != nil && (best.engine == nil || p.count < best.count) {
			best = p
		}
	}
	if nearlyLinear(in) {
		if consider(eliminate(ctx, in, threads, math.Inf(1))); best.count <= best.setup {
			return best
		}
	}
	search := lanes.New(in, kernel.Best())
	consider(plan{method: Search, engine: search, count: search.Seconds(ctx)})
	if reduced, suits := reduce(ctx, in, threads, best.count); suits {
		consider(reduced) // equations over the integers say all that those modulo a prime do
	} else if free := float64(max(0, in.N()-in.M())); !nearlyLinear(in) && free < hopelessDimension {
		consider(eliminate(ctx, in, threads, best.count/4-orderingSeconds*free*free))
	}
	return best
}

// nearlyLinear reports whether the rule's equations should leave little or nothing to search.
func nearlyLinear(in *csp.Instance) bool {
	return in.Rule().Parity() || in.Rule().Modulus() != 1 && in.N() > 100 && in.N()-in.M() < 20
}

// eliminate returns no engine if setting it up would fail or take longer than the budget.
func eliminate(ctx context.Context, in *csp.Instance, threads int, budget float64) plan {
	setup := linear.SetupSeconds(in)
	if setup >= budget {
		return plan{}
	}
	space, err := linear.New(ctx, in, threads)
	if err != nil {
		return plan{}
	}
	p := plan{method: Elimination, engine: space, setup: setup, count: space.Seconds(ctx)}
	if count, known := space.Count(); known {
		p.known = count
	} else if math.IsInf(p.count, 1) {
		return plan{}
	}
	return p
}

// reduce returns no engine if the lattice does not suit, or could hardly beat a rival that needs so many seconds.
func reduce(ctx context.Context, in *csp.Instance, threads int, rival float64) (p plan, suits bool) {
	setup := lattice.SetupSeconds(in)
	if setup+lattice.LeastSeconds(in) >= rival/2 {
		return plan{}, !math.IsInf(setup, 1)
	}
	search, err := lattice.New(ctx, in, kernel.Best(), threads)
	if err != nil {
		return plan{}, false
	}
	return plan{method: Lattice, engine: search, setup: setup, count: search.SecondsAgainst(ctx, rival)}, true
}
