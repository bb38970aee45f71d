package lattice

import (
	"context"
	"math/rand/v2"

	"github.com/quietplant/quietplant/internal/kernel"
)

// secondsPerEntry is what a walker's work costs, for each entry of a vector, on a 3 GHz core.
var secondsPerEntry = [...]float64{kernel.Portable: 1e-9, kernel.AVX2: 8e-11, kernel.AVX512: 7e-11}

// sample estimates the size of the tree and the work of walking it, without bias, by stratified sampling: at each
// level, one random node stands for all that have about the same |w|², and so about the same subtree.
func (t *tree) sample(ctx context.Context, strata int) (nodes, work float64) {
	type stratum struct {
		node
		weight float64
	}
	rng, w := rand.New(rand.NewPCG(1, 2)), t.newWalker(ctx)
	layer, next := make([]stratum, strata), make([]stratum, strata)
	layer[0] = stratum{t.root.clone(), 1}
	// Nodes seldom survive beyond half of the squared radius that is left.
	scale := 2 * float64(strata) / (t.radius*t.radius - t.root.square)
	for level := t.root.level; level > 0; level-- {
		for i := range layer {
			parent := &layer[i]
			if parent.weight == 0 {
				continue
			}
			w.work = 0
			w.walk(parent.node, level-1, func(child node) {
				s := &next[max(0, min(strata-1, int((child.square-t.root.square)*scale)))]
				if s.weight += parent.weight; rng.Float64()*s.weight < parent.weight {
					child.multiples = append(s.multiples[:0], child.multiples...)
					child.vectors = append(s.vectors[:0], child.vectors...)
					s.node = child
				}
			})
			nodes += parent.weight
			work += parent.weight * float64(w.work*t.width)
			parent.weight = 0
		}
		layer, next = next, layer
	}
	return nodes, work
}
