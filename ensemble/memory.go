package ensemble

import "unsafe"

// allocate makes a slice, on huge pages if it is large: on small ones, page faults cost as much as the drawing.
func allocate[T bool | uint16 | int32](n int) []T {
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(values[0])); size >= 2<<20 {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
