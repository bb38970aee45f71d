package ensemble

import (
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// joinSides builds each constraint from its share of the dealt empty and occupied legs, and sorts it. It returns the
// constraints that hold a variable twice.
func (w *work) joinSides(legs, dealt []int32, sums []uint16, k, firstOccupied int) []int {
	before := make([]int, chunks(len(sums))) // the occupied legs in earlier chunks
	w.eachChunk(len(sums), func(chunk, from, to int) {
		total := 0
		for _, sum := range sums[from:to] {
			total += int(sum)
		}
		before[chunk] = total
	})
	accumulate(before, 0)
	network, doubled := sortingNetwork(k), make([][]int, len(before))
	w.eachChunk(len(sums), func(chunk, from, to int) {
		var b block
		cursors := [2]int{from*k - before[chunk], firstOccupied + before[chunk]}
		for a := from; a < to; a += blockRows {
			end := min(to, a+blockRows)
			if b.join(legs[a*k:end*k], dealt, sums[a:end], network, &cursors) {
				doubled[chunk] = appendDoubled(doubled[chunk], legs, k, a, end)
			}
		}
	})
	return slices.Concat(doubled...)
}

const blockRows = 64

// block holds constraints column by column, so that sorting them is straight-line work with no branch to mispredict.
type block [csp.MaxK][blockRows]int32

// join fills the legs of one block, and reports whether some constraint holds a variable twice.
func (b *block) join(legs, dealt []int32, sums []uint16, network [][2]uint8, cursors *[2]int) bool {
	k := len(legs) / len(sums)
	if k == 4 {
		return joinFours(legs, dealt, sums, cursors)
	}
	b.load(dealt, sums, k, cursors)
	for _, pair := range network {
		b.order(pair[0], pair[1])
	}
	return b.store(legs, k)
}

// joinFours is join for the commonest width, which fits in registers.
func joinFours(legs, dealt []int32, sums []uint16, cursors *[2]int) bool {
	one, zero, gaps := cursors[occupied], cursors[empty], int32(0)
	for row, sum := range sums {
		r := int(sum)
		a, b := dealt[place(0, r, one, zero)], dealt[place(1, r, one, zero)]
		c, d := dealt[place(2, r, one, zero)], dealt[place(3, r, one, zero)]
		a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
		a, b, c, d = min(a, c), min(b, d), max(a, c), max(b, d)
		b, c = min(b, c), max(b, c)
		out := (*[4]int32)(legs[4*row:])
		out[0], out[1], out[2], out[3] = a, b, c, d
		one, zero, gaps = one+r, zero+4-r, gaps|(b-a-1)|(c-b-1)|(d-c-1)
	}
	cursors[occupied], cursors[empty] = one, zero
	return gaps < 0
}

// place finds leg i of a constraint with the given sum, whose occupied legs start at one and empty ones at zero.
func place(i, sum, one, zero int) int {
	zero -= sum
	return i + zero + (one-zero)&((i-sum)>>63)
}

func (b *block) load(dealt []int32, sums []uint16, k int, cursors *[2]int) {
	var ones, zeros [blockRows]int
	one, zero := cursors[occupied], cursors[empty]
	for row, sum := range sums {
		ones[row], zeros[row] = one, zero
		one, zero = one+int(sum), zero+k-int(sum)
	}
	cursors[occupied], cursors[empty] = one, zero
	for i := range k {
		column := &b[i]
		for row, sum := range sums[:min(len(sums), blockRows)] {
			column[row] = dealt[place(i, int(sum), ones[row], zeros[row])]
		}
	}
}

func (b *block) order(i, j uint8) {
	low, high := &b[i], &b[j]
	for row := range blockRows {
		x, y := low[row], high[row]
		low[row], high[row] = min(x, y), max(x, y)
	}
}

// store reports whether some constraint holds a variable twice.
func (b *block) store(legs []int32, k int) bool {
	rows, gaps := min(len(legs)/k, blockRows), int32(0)
	for row := range rows {
		legs[row*k] = b[0][row]
	}
	for i := 1; i < k; i++ {
		column, previous := &b[i], &b[i-1]
		for row, at := 0, i; row < rows; row, at = row+1, at+k {
			legs[at] = column[row]
			gaps |= column[row] - previous[row] - 1
		}
	}
	return gaps < 0
}

// sortingNetwork is Batcher's merge exchange for k values.
func sortingNetwork(k int) [][2]uint8 {
	var pairs [][2]uint8
	for p := 1; p < k; p *= 2 {
		for gap := p; gap >= 1; gap /= 2 {
			for i := gap % p; i+gap < k; i++ {
				if (i-gap%p)%(2*gap) < gap && i/(2*p) == (i+gap)/(2*p) {
					pairs = append(pairs, [2]uint8{uint8(i), uint8(i + gap)})
				}
			}
		}
	}
	return pairs
}

func appendDoubled(doubled []int, legs []int32, k, from, to int) []int {
	for a := from; a < to; a++ {
		if repeated(legs[a*k:(a+1)*k]) >= 0 {
			doubled = append(doubled, a)
		}
	}
	return doubled
}

// repeated finds a variable that a sorted constraint holds twice, or returns -1.
func repeated(row []int32) int {
	for i := 1; i < len(row); i++ {
		if row[i] == row[i-1] {
			return i
		}
	}
	return -1
}

// repair switches each repeated leg with a random leg of the same value. Only a sparse side has repeats, and there all
// but one in 256 of its legs will do.
func repair(legs []int32, k int, doubled []int, solution csp.Assignment, rng *source) {
	for _, a := range doubled {
		row := legs[a*k : (a+1)*k]
		for i := repeated(row); i >= 0; i = repeated(row) {
			e := rng.below(len(legs))
			other := legs[e-e%k : e-e%k+k]
			if v, u := row[i], legs[e]; solution[v] == solution[u] && !slices.Contains(row, u) &&
				!slices.Contains(other, v) {
				row[i], legs[e] = u, v
				slices.Sort(row)
				slices.Sort(other)
			}
		}
	}
}
