package lanes

import (
	"sync"

	"github.com/quietplant/quietplant/internal/kernel"
)

// slowPext holds for the AMD families before Zen 3, which take hundreds of cycles over that instruction.
var slowPext = sync.OnceValue(func() bool {
	signature := processorSignature()
	family := signature>>8&0xF + signature>>20&0xFF
	return 0x15 <= family && family <= 0x18
})

func kernelsFor(kind kernel.Kind) kernels {
	switch {
	case kind == kernel.AVX512:
		return kernels{8, scanAVX512, branchAVX512, gatherAVX512, packBMI2, 2.5e-9}
	case kind == kernel.AVX2 && slowPext():
		return kernels{4, scanAVX2, branchAVX2, gatherAVX2, pack, 3e-9}
	case kind == kernel.AVX2:
		return kernels{4, scanAVX2, branchAVX2, gatherAVX2, packBMI2, 2e-9}
	}
	return portable()
}
