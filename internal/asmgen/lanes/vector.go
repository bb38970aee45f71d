package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// width is an instruction set. A row of lanes fills one of its registers.
type width struct {
	name string
	row  int // bytes
}

type vector = reg.VecVirtual

// The truth tables of the three operands of VPTERNLOGQ, the destination first.
const tableA, tableB, tableC = 0xF0, 0xCC, 0xAA

func (w width) wide() bool { return w.row == 64 }

func (w width) vector() vector {
	if w.wide() {
		return build.ZMM()
	}
	return build.YMM()
}

func (w width) emit(narrow func(a, b, c operand.Op), wide func(...operand.Op), a, b, to operand.Op) {
	if w.wide() {
		wide(a, b, to)
	} else {
		narrow(a, b, to)
	}
}

func (w width) move(from, to operand.Op) {
	if w.wide() {
		build.VMOVDQU64(from, to)
	} else {
		build.VMOVDQU(from, to)
	}
}

// load returns x in a register.
func (w width) load(x operand.Op) vector {
	if v, ok := x.(vector); ok {
		return v
	}
	v := w.vector()
	w.move(x, v)
	return v
}

// In the operations below only the first operand may be in memory.

func (w width) and(a operand.Op, b vector) vector {
	v := w.vector()
	w.emit(build.VPAND, build.VPANDQ, a, b, v)
	return v
}

func (w width) or(a operand.Op, b vector) vector {
	v := w.vector()
	w.emit(build.VPOR, build.VPORQ, a, b, v)
	return v
}

func (w width) xor(a operand.Op, b vector) vector {
	v := w.vector()
	w.emit(build.VPXOR, build.VPXORQ, a, b, v)
	return v
}

// andNot is a &^ b.
func (w width) andNot(a operand.Op, b vector) vector {
	v := w.vector()
	w.emit(build.VPANDN, build.VPANDNQ, a, b, v)
	return v
}

func (w width) orInto(to vector, a operand.Op)  { w.emit(build.VPOR, build.VPORQ, a, to, to) }
func (w width) xorInto(to vector, a operand.Op) { w.emit(build.VPXOR, build.VPXORQ, a, to, to) }

// orAnd is to |= a & b.
func (w width) orAnd(to vector, a operand.Op, b vector) {
	if w.wide() {
		build.VPTERNLOGQ(operand.U8(tableA|tableC&tableB), a, b, to)
	} else {
		w.orInto(to, w.and(a, b))
	}
}

// orAndNot is to |= a &^ b.
func (w width) orAndNot(to vector, a operand.Op, b vector) {
	if w.wide() {
		build.VPTERNLOGQ(operand.U8(tableA|tableC&^tableB), a, b, to)
	} else {
		w.orInto(to, w.andNot(a, b))
	}
}

// clearUnless is to &^= a &^ b.
func (w width) clearUnless(to vector, a operand.Op, b vector) {
	if w.wide() {
		build.VPTERNLOGQ(operand.U8(tableA&^(tableC&^tableB)), a, b, to)
	} else {
		build.VPANDN(to, w.andNot(a, b), to)
	}
}

func (w width) zero() vector {
	v := w.vector()
	w.emit(build.VPXOR, build.VPXORQ, v, v, v)
	return v
}

func imm32(n int) operand.Op { return operand.U32(n) }

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

// word addresses the word of base whose number is stored, as a uint32, at index.
func word(base reg.Register, index operand.Mem) operand.Mem {
	i := build.GP64()
	build.MOVL(index, i.As32())
	return operand.Mem{Base: base, Index: i, Scale: 8}
}

func number(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
func base(name string) reg.Register   { return build.Load(build.Param(name).Base(), build.GP64()) }
func length(name string) reg.Register { return build.Load(build.Param(name).Len(), build.GP64()) }

// bounds returns where a slice with elements of the given size starts and ends.
func bounds(name string, size uint8) (start, end reg.Register) {
	start, end = base(name), length(name)
	build.LEAQ(operand.Mem{Base: start, Index: end, Scale: size}, end)
	return start, end
}

func clone(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

var labels int

func label(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// until runs body, which must advance p, at least once and until p reaches end.
func until(p, end reg.Register, body func()) {
	top := label("loop")
	build.Label(top)
	body()
	build.CMPQ(p, end)
	build.JB(operand.LabelRef(top))
}

// times runs body n times, and n must be positive. It uses n up.
func times(n reg.Register, body func()) {
	top := label("loop")
	build.Label(top)
	body()
	build.DECQ(n)
	build.JNZ(operand.LabelRef(top))
}

// list reads a positive length at p, and then runs body with p at each of that many items. It leaves p after them.
func list(p reg.Register, size int, body func()) {
	n := build.GP64()
	build.MOVL(at(p, 0), n.As32())
	build.ADDQ(imm32(4), p)
	times(n, func() {
		body()
		build.ADDQ(imm32(size), p)
	})
}

// when runs body if r holds the value.
func when(r reg.Register, value int, body func()) {
	end := label("otherwise")
	build.CMPQ(r, operand.U8(value))
	build.JNE(operand.LabelRef(end))
	body()
	build.Label(end)
}

func leave() {
	build.VZEROUPPER()
	build.RET()
}
