// Command linear generates the AVX2 loop of exact/internal/linear, whose Go equivalent is intersectPortable.
package main

//go:generate go run . -out ../../../exact/internal/linear/vector_amd64.s -stubs ../../../exact/internal/linear/vector_amd64.go -pkg linear

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

const entryShift = 6 // an entry of a table is 64 bytes

func main() {
	build.TEXT("intersectAVX2", build.NOSPLIT, "func(alive, tables *uint64, size int, indices []uint64) int")
	build.Doc("intersectAVX2 is intersectPortable for at least one word of indices.")
	build.Pragma("noescape")
	alive, table := build.Load(build.Param("alive"), build.GP64()), build.Load(build.Param("tables"), build.GP64())
	stride := build.Load(build.Param("size"), build.GP64())
	indices := build.Load(build.Param("indices").Base(), build.GP64())
	words := build.Load(build.Param("indices").Len(), build.GP64())
	passed, entry, low, high, either := build.GP64(), build.GP64(), build.YMM(), build.YMM(), build.YMM()
	build.SHLQ(operand.U8(entryShift), stride)
	build.VMOVDQU(operand.Mem{Base: alive}, low)
	build.VMOVDQU(operand.Mem{Base: alive, Disp: 32}, high)
	build.XORQ(passed, passed)

	build.Label("word")
	for i := range 8 {
		build.MOVBQZX(operand.Mem{Base: indices, Index: passed, Scale: 8, Disp: i}, entry)
		build.SHLQ(operand.U8(entryShift), entry)
		build.VPAND(operand.Mem{Base: table, Index: entry, Scale: 1}, low, low)
		build.VPAND(operand.Mem{Base: table, Index: entry, Scale: 1, Disp: 32}, high, high)
		build.ADDQ(stride, table)
	}
	build.VPOR(low, high, either)
	build.VPTEST(either, either)
	build.JEQ(operand.LabelRef("done"))
	build.INCQ(passed)
	build.CMPQ(passed, words)
	build.JLT(operand.LabelRef("word"))

	build.Label("done")
	build.VMOVDQU(low, operand.Mem{Base: alive})
	build.VMOVDQU(high, operand.Mem{Base: alive, Disp: 32})
	build.VZEROUPPER()
	build.Store(passed, build.ReturnIndex(0))
	build.RET()
	build.Generate()
}
