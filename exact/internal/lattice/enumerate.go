package lattice

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
)

// maxSubtrees is enough to keep many threads even, and to show progress.
const maxSubtrees = 2048

// Enumerate implements the engine's search.
func (s *Search) Enumerate(ctx context.Context, job engine.Job) error {
	s.prepare(ctx, s.seconds)
	if s.tree == nil {
		return ctx.Err()
	}
	subtrees := s.tree.split(ctx, int(min(s.nodes/200, maxSubtrees)))
	var taken, done atomic.Int64
	var threads sync.WaitGroup
	for range min(job.Threads, len(subtrees)) {
		threads.Go(func() {
			w := s.tree.newWalker(ctx)
			for i := int(taken.Add(1)); i <= len(subtrees) && ctx.Err() == nil; i = int(taken.Add(1)) {
				w.walk(subtrees[i-1], 0, func(leaf node) {
					if x := s.tree.assignment(leaf); x != nil {
						job.Report(x)
					}
				})
				job.Progress(float64(done.Add(1)) / float64(len(subtrees)))
			}
		})
	}
	threads.Wait()
	return ctx.Err()
}

// split cuts the tree at the first level that has the wanted number of nodes. They come in random order, so that
// the share of them that is done is the share of the work.
func (t *tree) split(ctx context.Context, wanted int) []node {
	w, layer := t.newWalker(ctx), []node{t.root}
	for level := t.root.level; level > 0 && len(layer) < wanted; level-- {
		var next []node
		for _, parent := range layer {
			w.walk(parent, level-1, func(child node) { next = append(next, child.clone()) })
		}
		layer = next
	}
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(layer), func(i, j int) { layer[i], layer[j] = layer[j], layer[i] })
	return layer
}

// assignment computes a leaf's lattice point exactly. It returns nil unless that is a corner of the cube.
func (t *tree) assignment(leaf node) csp.Assignment {
	point := t.origin.clone().at
	for i, multiple := range leaf.multiples {
		floats.AddScaled(point, multiple, t.basis[i].at)
	}
	x := make(csp.Assignment, len(point))
	for v, value := range point {
		if x[v] = value == 1; !x[v] && value != 0 {
			return nil
		}
	}
	return x
}
