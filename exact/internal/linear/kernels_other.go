//go:build !amd64

package linear

import "github.com/quietplant/quietplant/internal/kernel"

func intersect(_ kernel.Kind, alive *lanes, tables []lanes, size int, indices []uint64) int {
	return intersectPortable(alive, tables, size, indices)
}
