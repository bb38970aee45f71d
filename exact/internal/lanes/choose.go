package lanes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/quietplant/quietplant/csp"
)

const (
	leastWidth  = 128 // of a survey
	legsPerMove = 20  // a move of the annealing takes as long as scanning this many legs
)

// draft chooses a plan at the cost of one or two narrow surveys.
func draft(ctx context.Context, in *csp.Instance, kernels kernels) survey {
	best := newPlan(in, kernels, compile(in.Rule(), kernels.words), nil).survey(ctx, leastWidth)
	if best.improvable(in) && best.scans > 10*best.cost {
		// Both estimates are rough, and a core nearly always helps.
		if other := best.retry(ctx, in, 0, min(best.scans/40, 4*best.cost), leastWidth); other.scans < 3*best.scans {
			best = other
		}
	}
	return best
}

// refinement is the number of other cores that a long search can afford to try, and the scans that they may cost.
func (s survey) refinement(in *csp.Instance) (tries int, budget float64) {
	const mostScannedLegs, mostTries = 3e8, 12
	if !s.improvable(in) {
		return 0, 0
	}
	budget = min(0.04*s.scans, mostScannedLegs/float64(len(in.Legs())))
	return min(int(math.Sqrt(budget/s.cost/8)), mostTries), budget
}

// refine tries other cores, with surveys wide enough to tell them apart.
func (s survey) refine(ctx context.Context, in *csp.Instance, threads int) survey {
	tries, budget := s.refinement(in)
	if tries == 0 {
		return s
	}
	half := budget / float64(tries) / 2
	surveys := make([]survey, tries)
	var group errgroup.Group
	group.SetLimit(threads)
	for try := range surveys {
		group.Go(func() error {
			surveys[try] = s.retry(ctx, in, try, half, int(leastWidth*half/s.cost))
			return nil
		})
	}
	_ = group.Wait() // No try fails.
	best := slices.MinFunc(surveys, func(a, b survey) int { return cmp.Compare(a.scans, b.scans) })
	if best.scans > 3*s.scans {
		return s
	}
	return best
}

// improvable reports whether a core may help. Where solutions abound it does not, and would delay the first of them.
func (s survey) improvable(in *csp.Instance) bool {
	return !s.complete && s.solutions < 8 && in.M() >= 8
}

// retry surveys the tree that starts from a new core, annealed for as long as so many scans take.
func (s survey) retry(ctx context.Context, in *csp.Instance, try int, scans float64, width int) survey {
	share := [...]float64{0.33, 0.4, 0.27}[try%3]
	size := max(1, int(share*min(float64(in.M()), 6*float64(in.N())/float64(in.Rule().K()))))
	moves := int(scans * float64(len(in.Legs())) / legsPerMove)
	p := newPlan(in, s.worker.kernels, s.worker.program, core(ctx, in, size, moves, uint64(try)))
	return p.survey(ctx, width)
}
