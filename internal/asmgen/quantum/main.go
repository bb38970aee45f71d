// Command quantum generates the AVX2 loop of package quantum, whose Go equivalent is multiplyPortable.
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
	build.TEXT("multiplyAVX2", build.NOSPLIT,
		"func(y, x []float64, violated []uint16, from, to int, weights *[3]float64, mirrored bool) float64")
	build.Doc("multiplyAVX2 is multiplyPortable for a range of at least 32 states.")
	build.Pragma("noescape")
	y, end := build.Load(build.Param("y").Base(), build.GP64()), build.Load(build.Param("to"), build.GP64())
	violated := build.Load(build.Param("violated").Base(), build.GP64())
	x, size := build.Load(build.Param("x").Base(), build.GP64()), build.Load(build.Param("x").Len(), build.GP64())
	state, mirrored := build.Load(build.Param("from"), build.GP64()), build.Load(build.Param("mirrored"), build.GP8())
	bit, other, term := build.GP64(), build.GP64(), build.YMM()
	at := func(state reg.Register, vector int) operand.Mem {
		return operand.Mem{Base: x, Index: state, Scale: 8, Disp: 32 * vector}
	}
	var sums [vectors]reg.VecVirtual
	weights, field, cost, kept := build.Load(build.Param("weights"), build.GP64()), build.YMM(), build.YMM(), build.YMM()
	for i, weight := range []reg.VecVirtual{field, cost, kept} {
		build.VBROADCASTSD(operand.Mem{Base: weights, Disp: 8 * i}, weight)
	}
	product := build.YMM()
	build.VXORPD(product, product, product)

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
	for i, sum := range sums {
		result := operand.Mem{Base: y, Index: state, Scale: 8, Disp: 32 * i}
		build.VPMOVZXWD(operand.Mem{Base: violated, Index: state, Scale: 2, Disp: 8 * i}, term.AsX())
		build.VCVTDQ2PD(term.AsX(), term)
		build.VMULPD(cost, term, term)
		build.VMULPD(field, sum, sum)
		build.VFMADD231PD(at(state, i), term, sum)
		build.VFMADD231PD(result, kept, sum)
		build.VMOVUPD(sum, result)
		build.VFMADD231PD(at(state, i), sum, product)
	}
	build.ADDQ(operand.U8(group), state)
	build.CMPQ(state, end)
	build.JLT(operand.LabelRef("group"))
	build.VEXTRACTF128(operand.U8(1), product, term.AsX())
	build.VADDPD(term.AsX(), product.AsX(), term.AsX())
	build.VHADDPD(term.AsX(), term.AsX(), term.AsX())
	build.VZEROUPPER()
	build.Store(term.AsX(), build.ReturnIndex(0))
	build.RET()
	build.Generate()
}
