package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// totalOf addresses the total of the variable at one edge.
func totalOf(total, variable operand.Mem, lane int) operand.Mem {
	v := build.GP64()
	build.MOVL(variable.Offset(4*lane), v.As32())
	return total.Idx(v, 4)
}

// gatherEight loads eight totals one by one, which beats the gather instruction on AMD's processors and on those of
// Intel's whose microcode guards it.
func gatherEight(total, variable operand.Mem, to reg.Register) {
	build.VPBROADCASTD(totalOf(total, variable, 0), to)
	for lane := 1; lane < 8; lane++ {
		one := build.YMM()
		build.VPBROADCASTD(totalOf(total, variable, lane), one)
		build.VPBLENDD(operand.U8(1<<lane), one, to, to)
	}
}

func (set isa) gather() {
	set.function("gather", "func(c, odds *float32, total, variable, message *int32, rows int)",
		"gather"+set.name+" sets odds[e] = power(clamp(total[variable[e]] - message[e])) for the edges of so many rows.")
	at, end := zero(), rowsInBytes("rows")
	c, total := pointer("c"), pointer("total")
	odds, variable, message := indexed("odds", at), indexed("variable", at), indexed("message", at)
	constant := func(row int) operand.Mem { return c.Offset(row * rowBytes) }
	high, low := set.load(constant(rowHigh)), set.load(constant(rowLow))
	unit, rounder, one := set.load(constant(rowUnit)), set.load(constant(rowRounder)), set.load(constant(rowOne))
	var terms row
	for i := range 5 {
		terms = append(terms, set.load(constant(rowExp+i)))
	}

	build.Label("vector")
	h := set.vector()
	gatherEight(total, variable, h.AsY())
	if set.bytes == 64 {
		upper := build.YMM()
		gatherEight(total, variable.Offset(32), upper)
		build.VINSERTI64X4(operand.U8(1), upper, h, h)
	}
	build.VPSUBD(message, h, h)
	build.VCVTDQ2PS(h, h)
	build.VMINPS(high, h, h)
	build.VMAXPS(low, h, h)
	shifted, whole := set.load(rounder), set.vector()
	build.VFMADD231PS(unit, h, shifted)
	build.VSUBPS(rounder, shifted, whole)
	build.VFMSUB213PS(whole, unit, h)
	p := set.load(terms[4])
	for _, term := range []reg.VecVirtual{terms[3], terms[2], terms[1], terms[0], one} {
		build.VFMADD213PS(term, h, p)
	}
	build.VPSLLD(operand.U8(23), shifted, shifted)
	build.VPADDD(shifted, p, p)
	build.VMOVUPS(p, odds)
	build.ADDQ(operand.U8(set.bytes), at)
	build.CMPQ(at, end)
	build.JB(operand.LabelRef("vector"))
	finish()
}

// target is logRatio(full, empty) in fixed-point units, clamped, for a row. It goes step by step across the row, as
// each vector's chain of instructions is long.
func (set isa) target(c, full, empty operand.Mem) row {
	a, b, whole := set.loadRow(full), set.loadRow(empty), set.row()
	constant := func(row int) operand.Mem { return c.Offset(row * rowBytes) }
	for j := range a {
		sum := set.vector()
		build.VPSUBD(b[j], a[j], whole[j])
		build.VPADDD(constant(rowHalfOctave), whole[j], whole[j])
		set.and(constant(rowOctaves), whole[j], whole[j])
		build.VPADDD(whole[j], b[j], b[j])
		build.VADDPS(b[j], a[j], sum)
		build.VSUBPS(b[j], a[j], a[j])
		build.VDIVPS(sum, a[j], a[j])
	}
	for j := range a {
		build.VCVTDQ2PS(whole[j], whole[j])
		build.VMULPS(constant(rowWhole), whole[j], whole[j])
	}
	for j, s := range a {
		build.VMULPS(s, s, b[j])
		series := set.load(constant(rowLog + 2))
		build.VFMADD213PS(constant(rowLog+1), b[j], series)
		build.VFMADD213PS(constant(rowLog), series, b[j])
	}
	for j, s := range a {
		build.VFMADD231PS(s, b[j], whole[j])
		build.VMINPS(constant(rowHigh), whole[j], whole[j])
		build.VMAXPS(constant(rowLow), whole[j], whole[j])
	}
	return whole
}

func (set isa) scatter() {
	set.function("scatter", "func(c, step, empty, full, moved *float32, total, variable, message *int32, rows, ahead int)",
		"scatter"+set.name+" moves each message the share step[lane] of the way to logRatio(full, empty), adds the move to",
		"its variable's total, and adds its size to moved[0:16]. It overwrites full. Unless ahead is 0, it prefetches the",
		"totals of the edges that lie so many rows further on.")
	at, end := zero(), rowsInBytes("rows")
	c, step, total := pointer("c"), pointer("step"), pointer("total")
	empty, full := indexed("empty", at), indexed("full", at)
	variable, message := indexed("variable", at), indexed("message", at)
	ahead := rowsInBytes("ahead")
	moved := set.load(pointer("moved"))

	build.Label("row")
	for j, move := range set.target(c, full, empty) {
		old, rounded := set.load(message.Offset(j*set.bytes)), set.vector()
		build.VCVTDQ2PS(old, rounded)
		build.VSUBPS(rounded, move, move)
		build.VMULPS(step.Offset(j*set.bytes), move, move)
		build.VCVTPS2DQ(move, rounded)
		build.VMOVUPS(rounded, full.Offset(j*set.bytes))
		build.VPADDD(rounded, old, old)
		build.VMOVUPS(old, message.Offset(j*set.bytes))
		set.and(c.Offset(rowMagnitude*rowBytes), move, move)
		build.VADDPS(move, moved, moved)
	}
	build.TESTQ(ahead, ahead)
	build.JZ(operand.LabelRef("prefetched"))
	later := build.GP64()
	build.LEAQ(variable, later)
	for lane := range lanes {
		build.PREFETCHT0(totalOf(total, operand.Mem{Base: later, Index: ahead, Scale: 1}, lane))
	}
	build.Label("prefetched")
	build.TESTQ(at, at)
	build.JZ(operand.LabelRef("next"))

	build.Comment("The totals lag a row behind, so that the integer units need not wait for the vector ones.")
	build.Label("totals")
	for lane := range lanes {
		move := build.GP32()
		build.MOVL(full.Offset(4*lane-rowBytes), move)
		build.ADDL(move, totalOf(total, variable.Offset(-rowBytes), lane))
	}
	build.Label("next")
	build.ADDQ(operand.U32(rowBytes), at)
	build.CMPQ(at, end)
	build.JB(operand.LabelRef("row"))
	build.JE(operand.LabelRef("totals"))
	build.VMOVUPS(moved, pointer("moved"))
	finish()
}
