package hugepage

import "golang.org/x/sys/unix"

func advise(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // where the kernel refuses, the memory is as good, and slower
}
