// Package lanes lists solutions by a bit-sliced backtracking search. Call [New].
package lanes

import (
	"context"
	"math/rand/v2"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/internal/kernel"
)

// Larger instances are searched one node at a time.
const (
	mostVariables = 4096
	mostLegs      = 1 << 19
)

// Search is an [engine.Engine] for any rule and any degrees. Its methods must not run at the same time.
type Search struct {
	in     *csp.Instance
	kind   kernel.Kind
	worker *worker // nil until the tree is sampled
	tree   survey
}

// New returns the search of an instance in which every variable is in some constraint.
func New(in *csp.Instance, kind kernel.Kind) *Search { return &Search{in: in, kind: kind} }

func (s *Search) sliced() bool {
	return 0 < s.in.N() && s.in.N() <= mostVariables && len(s.in.Legs()) <= mostLegs
}

// sample surveys the tree, once.
func (s *Search) sample(ctx context.Context) {
	if s.worker != nil {
		return
	}
	kernels := kernelsFor(s.kind)
	w := newWorker(newPlan(s.in, kernels, compile(s.in.Rule(), kernels.words), nil))
	if s.tree = w.survey(ctx, 128, 0); ctx.Err() == nil {
		s.worker = w
	}
}

// Seconds estimates the cost of Enumerate on one thread from a sample of the tree.
func (s *Search) Seconds(ctx context.Context) float64 {
	if !s.sliced() {
		return newTrail(s.in).seconds(ctx)
	}
	s.sample(ctx)
	return s.tree.scans * float64(len(s.in.Legs())) * kernelsFor(s.kind).secondsPerLeg
}

// Enumerate reports every solution, or one of each complementary pair under a symmetric rule.
func (s *Search) Enumerate(ctx context.Context, job engine.Job) error {
	if !s.sliced() {
		return newTrail(s.in).enumerate(ctx, job)
	}
	if s.sample(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	if s.tree.complete && job.Visit == nil {
		job.Add(uint64(s.tree.solutions))
		return nil
	}
	w := s.worker
	size := min(int(0.3*float64(s.in.M())), 2*s.in.N()/s.in.Rule().K())
	if s.tree.scans > 2000 && size > 0 {
		favour := core(ctx, s.in, size, int(100000), rand.New(rand.NewPCG(0, 0)))
		for v := range favour {
			favour[v] *= 3
		}
		w = newWorker(newPlan(s.in, w.kernels, w.program, favour))
	}
	search(ctx, w, stack{w.root()}, s.tree.scans, job)
	return ctx.Err()
}
