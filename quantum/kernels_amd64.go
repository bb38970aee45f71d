package quantum

import "github.com/quietplant/quietplant/internal/kernel"

// sumFlips is sumFlipsPortable on the given instruction set. Memory bounds it, so AVX-512 runs the AVX2 code.
func sumFlips(kind kernel.Kind, sum, x []float64, first int, mirrored bool) {
	if kind == kernel.Portable || len(sum) < 32 {
		sumFlipsPortable(sum, x, first, mirrored)
		return
	}
	sumFlipsAVX2(sum, x, first, mirrored)
}
