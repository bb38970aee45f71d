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
	room            int // the slabs that its stack may hold before it slows down
	scans           int // made so far: the measure of work
}

func newWorker(p *plan) *worker {
	k := p.rule.K()
	block, weights := 2*len(p.names)*p.words, len(p.all.legs)/k*weightBits*p.words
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
	view := &w.all
	if w.openNear(&lanes) {
		view = &w.near
	}
	w.scans++
	w.scan(w.blocks[0], view.legs, w.terms, w.rule.K(), 0, w.depth, w.counts, w.weights, w.dead[:])
	end := 2 * view.variables * w.words
	w.branch(w.blocks[0][:end], w.blocks[1], w.weights, view.around, w.open[:])
	copy(w.blocks[1][end:], w.blocks[0][end:])
	lanes.remove(&w.dead)
	solutions = lanes
	solutions.remove(&w.open)
	lanes.remove(&solutions)
	return lanes, solutions
}

// openNear reports whether each of the lanes of the first block has an open variable in the near window.
func (w *worker) openNear(lanes *mask) bool {
	block, words := w.blocks[0], w.words
	for word, closed := range lanes[:words] {
		for low := 2*(w.near.variables-1)*words + word; low >= 0 && closed != 0; low -= 2 * words {
			closed &^= block[low] ^ block[low+words]
		}
		if closed != 0 {
			return false
		}
	}
	return true
}

// propagate sets forced variables, and returns the lanes that survive. It sweeps only for as long as that kills enough
// lanes to pay, and what it misses is found in the children.
func (w *worker) propagate(block []uint64, lanes mask) mask {
	const worthwhile = 12 // a sweep pays when it kills one lane in so many
	all := lanes.count()
	for sweep, alive := 1, all; alive > 0; sweep++ {
		w.scans++
		w.scan(block, w.all.legs, w.terms, w.rule.K(), w.exactly, w.depth, w.counts, nil, w.dead[:])
		lanes.remove(&w.dead)
		killed := alive - lanes.count()
		if alive -= killed; sweep > 1 && killed*worthwhile < all {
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
