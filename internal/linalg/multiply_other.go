//go:build !amd64

package linalg

func (m *multiplier) add(rows []block, indices []uint64) { m.addPortable(rows, indices) }
