package ensemble

import (
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/hugepage"
)

// wire draws a graph and a solution uniformly among those with the census. The legs come K to a constraint, each
// constraint in increasing order, which says nothing about the values.
func (w *work) wire(c *census) (legs []int32, solution csp.Assignment, err error) {
	sides := [2]margins{c.margins(empty), c.margins(occupied)}
	ends := [3]int{0, sides[empty].legs, c.m * c.k}
	legs = hugepage.Make[int32](c.m * c.k)
	solution = w.listLegs(c, legs, ends[1])
	sums := w.arrange(c.rows[:c.k+1], c.m, "sums")
	dealt := hugepage.Make[int32](len(legs))
	for value, side := range sides {
		in, out := legs[ends[value]:ends[value+1]], dealt[ends[value]:ends[value+1]]
		switch {
		case w.ctx.Err() != nil || side.legs == 0:
		case side.sparse():
			w.shuffle(out, in, value)
		default:
			newMatrix(c, sums, value, out).draw(w, in, side, len(solution))
		}
	}
	doubled := w.joinSides(legs, dealt, sums, c.k, ends[1])
	if err := w.ctx.Err(); err != nil {
		return nil, nil, err
	}
	repair(legs, c.k, doubled, solution, w.rng)
	return legs, solution, nil
}

// sparse reports whether a shuffle leaves so few double edges that switching them away keeps the law. That changes
// probabilities by about width × degree / legs.
func (side margins) sparse() bool { return side.legs >= 512*side.maxWidth*side.maxDegree }

// listLegs gives the variables their degrees and values, and lists each as often as its degree: first the empty ones
// and then, from the given place, the occupied ones.
func (w *work) listLegs(c *census, legs []int32, firstOccupied int) csp.Assignment {
	// A label is twice the index of a class, plus the value.
	counts, degrees, n := make([]int, 0, 2*len(c.classes)), make([]int, len(c.classes)), 0
	for i, class := range c.classes {
		counts, degrees[i] = append(counts, class.count[:]...), class.degree
		n += class.count[empty] + class.count[occupied]
	}
	labels, solution := w.arrange(counts, n, "variables"), hugepage.Make[bool](n)
	starts := [2][]int{make([]int, chunks(n)), make([]int, chunks(n))}
	w.eachChunk(n, func(chunk, from, to int) {
		all, ones, values := 0, 0, solution[from:to]
		for i, label := range labels[from:to] {
			degree := degrees[label>>1]
			all, ones, values[i] = all+degree, ones+degree*int(label&1), label&1 == occupied
		}
		starts[empty][chunk], starts[occupied][chunk] = all-ones, ones
	})
	accumulate(starts[empty], 0)
	accumulate(starts[occupied], firstOccupied)
	w.eachChunk(n, func(chunk, from, to int) {
		repeat(legs, labels[from:to], degrees, int32(from), [2]int{starts[empty][chunk], starts[occupied][chunk]})
	})
	return solution
}

// repeat is not inlined, as its loops would then lose their registers.
//
//go:noinline
func repeat(legs []int32, labels []uint16, degrees []int, variable int32, cursors [2]int) {
	for _, label := range labels {
		at := cursors[label&1]
		end := at + degrees[label>>1]
		cursors[label&1] = end
		run := legs[at:end]
		for i := range run {
			run[i] = variable
		}
		variable++
	}
}
