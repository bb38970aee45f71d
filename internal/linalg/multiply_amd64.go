package linalg

import "github.com/quietplant/quietplant/internal/kernel"

// add is addPortable on the fastest instruction set. Table look-ups bound it, so AVX-512 runs the AVX2 code.
func (m *multiplier) add(rows []block, indices []uint64) {
	if m.kind == kernel.Portable || len(indices) == 0 {
		m.addPortable(rows, indices)
		return
	}
	first, tables := &rows[:len(indices)][0][0], &m.tables[0][0][0]
	switch m.field.prime {
	case 2:
		addBitsAVX2(first, tables, indices)
	case 3:
		addTritsAVX2(first, tables, indices)
	default:
		addBytesAVX2(first, tables, indices, uint64(m.field.prime))
	}
}
