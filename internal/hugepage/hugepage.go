// Package hugepage allocates large arrays. Call [Make] in place of make.
package hugepage

import "unsafe"

const pageBytes = 2 << 20

// Make makes a slice, on huge pages if it is large and the system has them. On small pages, the faults cost as much as
// filling it, and nearly every random access misses the TLB.
func Make[T bool | uint16 | int32 | float32](n int) []T {
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(values[0])); size >= pageBytes {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
