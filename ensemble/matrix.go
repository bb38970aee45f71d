package ensemble

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/quietplant/quietplant/csp"
)

// matrix is a side that is too small or too dense for a shuffle and a few repairs.
type matrix struct {
	legs   []int32
	starts []int32 // of the rows that have legs on this side, and the end of the last
}

func newMatrix(c *census, sums []uint16, value int, legs []int32) matrix {
	starts, at := make([]int32, 1, min(len(sums), len(legs))+1), 0
	for _, sum := range sums {
		if width := c.width(int(sum), value); width > 0 {
			at += width
			starts = append(starts, int32(at))
		}
	}
	return matrix{legs, starts}
}

func (m matrix) rows() int { return len(m.starts) - 1 }

func (m matrix) row(a int) []int32 { return m.legs[m.starts[a]:m.starts[a+1]] }

// draw fills the rows with the listed legs of the n variables, uniformly among the ways that repeat none in a row.
func (m matrix) draw(w *work, listed []int32, side margins, n int) {
	const rejectionTries, fewDoubles = 256, 4
	legs := float64(side.legs)
	if doubles := (side.degreeSquares - legs) * (side.widthSquares - legs) / (2 * legs * legs); doubles <= fewDoubles {
		copy(m.legs, listed)
		for range rejectionTries {
			if m.deal(w.rng) {
				return
			}
		}
	}
	m.fillGreedily(listed, w.rng)
	// A row trades twice a sweep on average. A trade between equals halves what they remember of the start, and a wide
	// row among narrow ones forgets more slowly.
	sweeps := (10 + bits.Len(uint(m.rows()))) * (side.maxWidth*m.rows() + side.legs) / (2 * side.legs)
	marked := make([]bool, n)
	for ; sweeps > 0 && m.rows() > 1 && w.ctx.Err() == nil; sweeps-- {
		for a := range m.rows() {
			b := w.rng.below(m.rows() - 1)
			if b >= a {
				b++
			}
			trade(m.row(a), m.row(b), marked, w.rng)
		}
	}
}

// deal shuffles the legs, and gives up at the first double edge.
func (m matrix) deal(rng *source) bool {
	for a := range m.rows() {
		start := int(m.starts[a])
		for e := start; e < int(m.starts[a+1]); e++ {
			f := e + rng.below(len(m.legs)-e)
			m.legs[e], m.legs[f] = m.legs[f], m.legs[e]
			if slices.Contains(m.legs[start:e], m.legs[e]) {
				return false
			}
		}
	}
	return true
}

// fillGreedily gives each row the variables with most legs left, which succeeds whenever anything does (Ryser).
// Ties fall at random, so that not even the start depends on the variables' numbers.
func (m matrix) fillGreedily(listed []int32, rng *source) {
	type column struct{ variable, left int32 }
	var columns []column
	for i, v := range listed {
		if i == 0 || v != listed[i-1] {
			columns = append(columns, column{variable: v})
		}
		columns[len(columns)-1].left++
	}
	for i := range columns {
		j := rng.below(i + 1)
		columns[i], columns[j] = columns[j], columns[i]
	}
	slices.SortStableFunc(columns, func(c, d column) int { return cmp.Compare(d.left, c.left) })
	for a := range m.rows() {
		// Taking the last of the tied columns keeps the order.
		row := m.row(a)
		tie := columns[len(row)-1].left
		skip := sort.Search(len(columns), func(i int) bool { return columns[i].left < tie }) - len(row)
		for i := len(row) - 1; i >= 0; i-- {
			taken := &columns[i]
			if taken.left == tie {
				taken = &columns[i+skip]
			}
			row[i] = taken.variable
			taken.left--
		}
	}
}

// trade deals anew the variables that two rows do not share. This is the Curveball chain, whose stationary law is
// uniform and which, unlike single switchings, stays quick on dense matrices. It leaves no variable marked.
func trade(a, b []int32, marked []bool, rng *source) {
	var pool [2 * csp.MaxK]int32
	for _, v := range a {
		marked[v] = true
	}
	shared, size := 0, 0
	for _, v := range b {
		if marked[v] {
			marked[v], b[shared] = false, v
			shared++
		} else {
			pool[size] = v
			size++
		}
	}
	for _, v := range a {
		if marked[v] {
			marked[v], pool[size] = false, v
			size++
		}
	}
	rng.shuffle(pool[:size])
	for i := range a {
		if i < shared {
			a[i] = b[i]
		} else {
			a[i] = pool[i-shared]
		}
	}
	copy(b[shared:], pool[len(a)-shared:size])
}
