package lanes

import (
	"math"
	"math/bits"

	"github.com/quietplant/quietplant/csp"
)

// worker is the memory that one thread expands nodes in.
type worker struct {
	*plan
	blocks          [2][]uint64 // the parents are in the first, and then their children in both
	weights, counts []uint64
	dead, open      mask
	popped          [maxWords][]uint64
	free            [][]uint64
	scans           int // made so far: the measure of work
}

func newWorker(p *plan) *worker {
	k := p.rule.K()
	block, weights := 2*len(p.names)*p.words, len(p.legs[0])/k*weightBits*p.words
	counts := int(level(2*k+4, 0, p.words)) + csp.MaxK // the levels, then scratch for the kernel
	memory := make([]uint64, 2*block+weights+counts)
	w := &worker{
		plan: p, blocks: [2][]uint64{memory[:block], memory[block : 2*block]},
		weights: memory[2*block:][:weights], counts: memory[2*block+weights:],
	}
	for i := range level(1, 0, p.words) {
		w.counts[i] = math.MaxUint64
	}
	return w
}

// split turns the given lanes of the first block into their children, one in each block. It returns the lanes that
// have children, and those that were solutions, which stay as they are.
func (w *worker) split(lanes mask) (parents, solutions mask) {
	w.scans++
	w.scan(w.blocks[0], w.legs[0], w.terms, w.rule.K(), 0, w.depth, w.counts, w.weights, w.dead[:])
	w.branch(w.blocks[0], w.blocks[1], w.weights, w.around, w.open[:])
	lanes.remove(&w.dead)
	solutions = lanes
	solutions.remove(&w.open)
	lanes.remove(&solutions)
	return lanes, solutions
}

const leastSweeps, worthwhile = 2, 20

// propagate sets forced variables, and returns the lanes that survive. It sweeps for as long as that kills enough
// lanes to pay. What it misses is found in the children.
func (w *worker) propagate(block []uint64, lanes mask) mask {
	all := lanes.count()
	for sweep, alive := 1, all; alive > 0; sweep++ {
		w.scans++
		w.scan(block, w.legs[sweep&1], w.terms, w.rule.K(), w.exactly, w.depth, w.counts, nil, w.dead[:])
		lanes.remove(&w.dead)
		killed := alive - lanes.count()
		if alive -= killed; sweep >= leastSweeps && killed*worthwhile < all {
			break
		}
	}
	return lanes
}

// visit passes on the solutions in some lanes of the first block.
func (w *worker) visit(solutions *mask, visit func(csp.Assignment)) {
	for word, lanes := range solutions {
		for ; lanes != 0; lanes &= lanes - 1 {
			visit(w.assignment(w.blocks[0], 64*word+bits.TrailingZeros64(lanes)))
		}
	}
}
