package lanes

import "math/bits"

// A block holds one search node in each bit lane. For each variable it has two rows of kernels.words words: the low
// row has the lanes where the variable is 1, and the high row those where it may be 1. Rows are named by their offset.

const (
	maxWords   = 8
	weightBits = 2 // of a constraint's weight
	scoreBits  = 5 // of a variable's score
)

// kernels are the inner loops for one instruction set. The portable ones say what each does.
type kernels struct {
	words  int
	scan   func(block []uint64, legs, terms []uint32, k, exactly, depth int, counts, weights, dead []uint64)
	branch func(block, other, weights []uint64, around []uint32, open []uint64)
	gather func(block []uint64, slabs [][]uint64)
	pack   func(slab, spill, column []uint64, words int, keep uint64, used int)
	// secondsPerLeg is the typical time that a step takes for each leg that it scans.
	secondsPerLeg float64
}

// mask is a set of lanes.
type mask [maxWords]uint64

func (m *mask) count() int {
	count := 0
	for _, word := range m {
		count += bits.OnesCount64(word)
	}
	return count
}

func (m *mask) remove(other *mask) {
	for i := range m {
		m[i] &^= other[i]
	}
}
