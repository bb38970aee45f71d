// Package lanes lists solutions by a backtracking search with one node in each bit lane. Call [New].
//
// A step pops a few hundred waiting nodes, picks a variable in each, propagates both values by sweeping over all
// constraints, and packs the surviving children back onto the stack. See worker.go for the step, rule.go for how any
// rule becomes a short program, choose.go for how sampling picks where to start, and crew.go for the threads.
package lanes

import (
	"context"
	"math"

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
	in   *csp.Instance
	kind kernel.Kind
	tree survey // its worker is nil until the tree is sampled
}

// New returns the search of an instance in which every variable is in some constraint.
func New(in *csp.Instance, kind kernel.Kind) *Search { return &Search{in: in, kind: kind} }

func (s *Search) sliced() bool {
	return 0 < s.in.N() && s.in.N() <= mostVariables && len(s.in.Legs()) <= mostLegs
}

// sample surveys the tree, unless that is done.
func (s *Search) sample(ctx context.Context) error {
	if s.tree.worker == nil {
		if tree := draft(ctx, s.in, kernelsFor(s.kind)); ctx.Err() == nil {
			s.tree = tree
		}
	}
	return ctx.Err()
}

// Seconds estimates the cost of Enumerate on one thread from a sample of the tree.
func (s *Search) Seconds(ctx context.Context) float64 {
	if !s.sliced() {
		return newTrail(s.in).seconds(ctx)
	}
	if s.sample(ctx) != nil {
		return math.Inf(1)
	}
	w := s.tree.worker
	seconds := s.tree.scans * float64(len(s.in.Legs())) * w.secondsPerLeg
	if tries, _ := s.tree.refinement(s.in); tries > 0 {
		seconds *= 0.7 // the usual gain from a better core
	}
	if w.exactly == 0 || w.rule.K() > 6 { // no shortcut
		seconds *= 1 + float64(w.depth)/8
	}
	return seconds
}

// Enumerate reports every solution, or one of each complementary pair under a symmetric rule.
func (s *Search) Enumerate(ctx context.Context, job engine.Job) error {
	if !s.sliced() {
		return newTrail(s.in).enumerate(ctx, job)
	}
	switch err := s.sample(ctx); {
	case err != nil || s.tree.complete && s.tree.solutions == 0:
		return err
	case s.tree.complete && job.Visit == nil:
		job.Add(uint64(s.tree.solutions))
		return nil
	}
	search(ctx, s.tree.refine(ctx, s.in, job.Threads), job, stackBytes)
	return ctx.Err()
}
