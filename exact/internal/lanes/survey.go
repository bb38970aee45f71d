package lanes

import (
	"context"
	"math/rand/v2"
)

// survey is what a sample says of the tree of a plan.
type survey struct {
	worker    *worker // that took the sample
	cost      float64 // the scans that the sample took
	scans     float64 // that the whole search will make
	complete  bool    // the sample was the whole tree
	solutions int     // in the sample
}

// survey walks the tree level by level. Whenever a level has more than width nodes, it drops each of their children
// with probability ½ and counts the others double: Knuth's estimate, with a population in place of one path.
func (p *plan) survey(ctx context.Context, width int) survey {
	w := newWorker(p)
	result := survey{worker: w}
	var children stack
	coins, weight := rand.NewPCG(1, 2), 1.0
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
	result.cost, result.complete = float64(w.scans), weight == 1
	return result
}
