// Command quantum generates the AVX2 loop of package quantum, whose Go equivalent is sumFlipsPortable.
package main

//go:generate go run . -out ../../../quantum/vector_amd64.s -stubs ../../../quantum/vector_amd64.go -pkg quantum

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectors = 4           // in a group
	group   = 4 * vectors // amplitudes, whose four lowest spins are flipped in registers

	swapNeighbours = 0xb1
	swapHalves     = 0x4e
	reverse        = 0x1b
)

func main() {
	build.TEXT("sumFlipsAVX2", build.NOSPLIT, "func(sum, x []float64, first int, mirrored bool)")
	build.Doc("sumFlipsAVX2 is sumFlipsPortable for a sum of at least 16 and an x of at least 32 amplitudes.")
	build.Pragma("noescape")
	sum, left := build.Load(build.Param("sum").Base(), build.GP64()), build.Load(build.Param("sum").Len(), build.GP64())
	x, size := build.Load(build.Param("x").Base(), build.GP64()), build.Load(build.Param("x").Len(), build.GP64())
	state, mirrored := build.Load(build.Param("first"), build.GP64()), build.Load(build.Param("mirrored"), build.GP8())
	bit, other, term := build.GP64(), build.GP64(), build.YMM()
	at := func(state reg.Register, vector int) operand.Mem {
		return operand.Mem{Base: x, Index: state, Scale: 8, Disp: 32 * vector}
	}
	var sums [vectors]reg.VecVirtual

	build.Label("group")
	for i := range sums {
		sums[i] = build.YMM()
		build.VPERMPD(operand.U8(swapNeighbours), at(state, i), sums[i])
		build.VPERMPD(operand.U8(swapHalves), at(state, i), term)
		build.VADDPD(term, sums[i], sums[i])
		build.VADDPD(at(state, i^1), sums[i], sums[i])
		build.VADDPD(at(state, i^2), sums[i], sums[i])
	}
	build.MOVQ(operand.U32(group), bit)

	build.Label("spin")
	build.MOVQ(state, other)
	build.XORQ(bit, other)
	for i := range sums {
		build.VADDPD(at(other, i), sums[i], sums[i])
	}
	build.ADDQ(bit, bit)
	build.CMPQ(bit, size)
	build.JLT(operand.LabelRef("spin"))

	build.TESTB(mirrored, mirrored)
	build.JEQ(operand.LabelRef("store"))
	build.LEAQ(operand.Mem{Base: size, Disp: -group}, other)
	build.SUBQ(state, other)
	for i := range sums {
		build.VPERMPD(operand.U8(reverse), at(other, vectors-1-i), term)
		build.VADDPD(term, sums[i], sums[i])
	}

	build.Label("store")
	for i := range sums {
		build.VMOVUPD(sums[i], operand.Mem{Base: sum, Disp: 32 * i})
	}
	build.ADDQ(operand.U32(8*group), sum)
	build.ADDQ(operand.U8(group), state)
	build.SUBQ(operand.U8(group), left)
	build.JGT(operand.LabelRef("group"))
	build.VZEROUPPER()
	build.RET()
	build.Generate()
}
