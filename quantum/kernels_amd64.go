package quantum

import "github.com/quietplant/quietplant/internal/kernel"

// multiplyChunk is multiplyPortable on the chosen instruction set. Memory bounds it, so AVX-512 runs the AVX2 code.
func (h *hamiltonian) multiplyChunk(y, x []float64, from, to int, weights *[3]float64) float64 {
	if h.kind == kernel.Portable || to-from < 32 {
		return multiplyPortable(y, x, h.violated, from, to, weights, h.even)
	}
	return multiplyAVX2(y, x, h.violated, from, to, weights, h.even)
}
