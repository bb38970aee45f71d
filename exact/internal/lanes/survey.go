package lanes

import (
	"context"
	"math/rand/v2"
)

// survey is what a sample says of a tree.
type survey struct {
	scans     float64 // that the whole search will make
	complete  bool    // the sample was the whole tree
	solutions int     // in the sample
}

// survey walks the tree level by level. Whenever a level has more than width nodes, it drops each of their children
// with probability ½ and counts the others double: Knuth's estimate, with a population in place of one path.
func (w *worker) survey(ctx context.Context, width int, seed uint64) survey {
	var result survey
	var children stack
	coins, weight := rand.NewPCG(seed, 0), 1.0
	for parents := (stack{w.root()}); len(parents) > 0; parents, children = children, parents {
		thin := parents.nodes() > width
		for len(parents) > 0 {
			if ctx.Err() != nil {
				return result
			}
			before, popped := w.scans, w.pop(&parents, w.words)
			lanes, solutions := w.split(popped)
			for _, block := range w.blocks {
				alive := w.propagate(block, lanes)
				for word := 0; thin && word < w.words; word++ {
					alive[word] &= coins.Uint64()
				}
				w.push(&children, block, &alive)
			}
			result.solutions += solutions.count()
			result.scans += float64(w.scans-before) * max(1, weight*float64(popped.count())/float64(64*w.words))
		}
		if thin {
			weight *= 2
		}
	}
	result.complete = weight == 1
	return result
}
