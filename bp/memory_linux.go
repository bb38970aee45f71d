package bp

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// makeLarge asks for huge pages, without which nearly every random access to a large array misses the TLB.
func makeLarge[T int32 | float32](n int) []T {
	const hugePage = 2 << 20
	values := make([]T, n)
	if 4*n >= hugePage {
		// It is only advice: where the kernel refuses it, the array is as good, and slower.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*n), unix.MADV_HUGEPAGE)
	}
	return values
}
