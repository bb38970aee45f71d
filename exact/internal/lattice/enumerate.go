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

// The likely part of a tree, at so many deviations, is about this share of it, and holds four solutions in five.
const likelyDeviations, likelyShare = 1.8, 0.4

// Enumerate implements the engine's search.
func (s *Search) Enumerate(ctx context.Context, job engine.Job) error {
	s.prepare(ctx, s.seconds)
	if s.tree == nil {
		return ctx.Err()
	}
	done := 0.0
	if job.First {
		done = likelyShare
		s.tree.likely(likelyDeviations).search(ctx, job, likelyShare*s.nodes, 0, done)
	}
	s.tree.search(ctx, job, s.nodes, done, 1)
	return ctx.Err()
}

// search reports the solutions in a tree of about so many nodes, with a progress that goes from start to end.
func (t *tree) search(ctx context.Context, job engine.Job, nodes, start, end float64) {
	if ctx.Err() != nil {
		return
	}
	subtrees := t.split(ctx, int(min(nodes/200, maxSubtrees)))
	var taken, done atomic.Int64
	var threads sync.WaitGroup
	for range min(job.Threads, len(subtrees)) {
		threads.Go(func() {
			w := t.newWalker(ctx)
			for i := int(taken.Add(1)); i <= len(subtrees) && ctx.Err() == nil; i = int(taken.Add(1)) {
				w.walk(subtrees[i-1], 0, func(leaf node) {
					if x := t.assignment(leaf); x != nil {
						job.Report(x)
					}
				})
				job.Progress(start + (end-start)*float64(done.Add(1))/float64(len(subtrees)))
			}
		})
	}
	threads.Wait()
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
