// Package lanes lists solutions by backtracking search. Call [New].
package lanes

import (
	"context"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/internal/kernel"
)

// Search is an [engine.Engine] for any rule and any degrees.
type Search struct {
	in   *csp.Instance
	kind kernel.Kind
}

// New returns the search of an instance in which every variable is in some constraint.
func New(in *csp.Instance, kind kernel.Kind) *Search { return &Search{in, kind} }

// Seconds estimates the cost of Enumerate on one thread from a sample of the tree.
func (s *Search) Seconds(ctx context.Context) float64 { return newTrail(s.in).seconds(ctx) }

// Enumerate reports every solution, or one of each complementary pair under a symmetric rule.
func (s *Search) Enumerate(ctx context.Context, job engine.Job) error {
	return newTrail(s.in).enumerate(ctx, job)
}
