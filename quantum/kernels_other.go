//go:build !amd64

package quantum

func (h *hamiltonian) multiplyChunk(y, x []float64, from, to int, weights *[3]float64) float64 {
	return multiplyPortable(y, x, h.violated, from, to, weights, h.even)
}
