// Command lanes generates the vector kernels of exact/internal/lanes, whose portable.go says what each one computes.
// Run go generate.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../../exact/internal/lanes/vector_amd64.s -stubs ../../../exact/internal/lanes/vector_amd64.go -pkg lanes

// These match the constants of the same names in the package.
const (
	weightBits = 2
	scoreBits  = 5
)

func main() {
	for _, w := range []width{{"AVX2", 32}, {"AVX512", 64}} {
		w.scan()
		w.branch()
		w.gather()
	}
	pack()
	signature()
	build.Generate()
}

func signature() {
	build.TEXT("processorSignature", build.NOSPLIT, "func() uint32")
	build.MOVL(imm32(1), reg.EAX)
	build.XORL(reg.ECX, reg.ECX)
	build.CPUID()
	build.Store(reg.EAX, build.ReturnIndex(0))
	build.RET()
}
