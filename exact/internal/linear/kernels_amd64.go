package linear

import "github.com/quietplant/quietplant/internal/kernel"

// intersect is intersectPortable on the given instruction set. The cache bounds it, so AVX-512 runs the AVX2 code.
func intersect(kind kernel.Kind, alive *lanes, tables []lanes, size int, indices []uint64) int {
	if kind == kernel.Portable {
		return intersectPortable(alive, tables, size, indices)
	}
	return intersectAVX2(&alive[0], &tables[0][0], size, indices)
}
