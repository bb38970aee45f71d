package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The chains of instructions here are long, so each step is taken across a whole row before the next.

// each emits one instruction for each vector of a row.
func (r row) each(emit func(j int, v reg.VecVirtual)) {
	for j, v := range r {
		emit(j, v)
	}
}

// apply sets v = instruction(v, with) throughout a row.
func (r row) apply(instruction func(...operand.Op), with operand.Op) {
	r.each(func(_ int, v reg.VecVirtual) { instruction(with, v, v) })
}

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

// power is bp's function of that name, for a row of fixed-point numbers that it overwrites.
func (set isa) power(c constants, h row) row {
	shifted, p := set.row(), set.row()
	h.each(func(_ int, v reg.VecVirtual) { build.VCVTDQ2PS(v, v) })
	unit, rounder := set.load(c.row(rowUnit)), set.load(c.row(rowRounder))
	shifted.each(func(j int, v reg.VecVirtual) {
		build.VMOVAPS(rounder, v)
		build.VFMADD231PS(unit, h[j], v)
	})
	p.each(func(j int, whole reg.VecVirtual) { build.VSUBPS(rounder, shifted[j], whole) })
	h.each(func(j int, v reg.VecVirtual) { build.VFMSUB213PS(p[j], unit, v) })
	shifted.apply(build.VPSLLD, operand.U8(23))
	highest := set.load(c.row(rowExp + 4))
	p.each(func(_ int, v reg.VecVirtual) { build.VMOVAPS(highest, v) })
	for _, term := range []int{rowExp + 3, rowExp + 2, rowExp + 1, rowExp, rowOne} {
		coefficient := set.load(c.row(term))
		p.each(func(j int, v reg.VecVirtual) { build.VFMADD213PS(coefficient, h[j], v) })
	}
	p.each(func(j int, v reg.VecVirtual) { build.VPADDD(shifted[j], v, v) })
	return p
}

func (set isa) clamp(c constants, h row) {
	h.apply(build.VPMINSD, c.row(rowHigh))
	h.apply(build.VPMAXSD, c.row(rowLow))
}

// nextRow ends a loop over rows, and leaves the flags of at-end.
func nextRow(at, end reg.Register) {
	build.ADDQ(operand.U32(rowBytes), at)
	build.CMPQ(at, end)
	build.JB(operand.LabelRef("row"))
}

func (set isa) gather() {
	set.function("gather", "func(c, odds, old *float32, total, variable, message *int32, rows int)",
		"gather"+set.name+" sets odds[e] = power(clamp(total[variable[e]] - message[e])) and old[e] = power(message[e]).")
	at, end := zero(), rowsInBytes("rows")
	c, total := constants{pointer("c")}, pointer("total")
	odds, old := indexed("odds", at), indexed("old", at)
	variable, message := indexed("variable", at), indexed("message", at)

	build.Label("row")
	set.storeRow(set.power(c, set.loadRow(message)), old)
	h := set.row()
	h.each(func(j int, v reg.VecVirtual) {
		gatherEight(total, variable.Offset(j*set.bytes), v.AsY())
		if set.bytes == 64 {
			upper := build.YMM()
			gatherEight(total, variable.Offset(j*set.bytes+32), upper)
			build.VINSERTI64X4(operand.U8(1), upper, v, v)
		}
		build.VPSUBD(message.Offset(j*set.bytes), v, v)
	})
	set.clamp(c, h)
	set.storeRow(set.power(c, h), odds)
	nextRow(at, end)
	finish()
}

func (set isa) reciprocal(v reg.VecVirtual) {
	if set.bytes == 64 {
		build.VRCP14PS(v, v)
	} else {
		build.VRCPPS(v, v)
	}
}

// damp uses rough reciprocals. They only blur the damping, and move no fixed point.
func (set isa) damp() {
	set.function("damp", "func(c, step, old, empty, full, change *float32, rows int)",
		"damp"+set.name+" mixes the share step[lane] of the weights empty : full with the rest of 1 : old, in place,",
		"and adds the changes in probability to change[0:16].")
	at, end := zero(), rowsInBytes("rows")
	c, step := constants{pointer("c")}, pointer("step")
	old, empty, full := indexed("old", at), indexed("empty", at), indexed("full", at)
	one, change := set.load(c.row(rowOne)), set.load(pointer("change"))
	keep := set.loadRow(step)
	keep.each(func(_ int, v reg.VecVirtual) { build.VSUBPS(v, one, v) })

	build.Label("row")
	for j := range keep {
		j, keep := j*set.bytes, keep[j]
		o, e, f := set.load(old.Offset(j)), set.load(empty.Offset(j)), set.load(full.Offset(j))
		oldScale, newScale, difference := set.vector(), set.vector(), set.vector()
		build.VADDPS(e, f, newScale)
		build.VADDPS(o, one, oldScale)
		set.reciprocal(newScale)
		set.reciprocal(oldScale)
		build.VMULPS(step.Offset(j), newScale, newScale)
		build.VMULPS(newScale, e, e)
		build.VMULPS(newScale, f, f)
		build.VMOVAPS(f, difference)
		build.VFNMADD231PS(o, e, difference)
		set.and(c.row(rowMagnitude), difference, difference)
		build.VMULPS(oldScale, difference, difference)
		build.VADDPS(difference, change, change)
		build.VMULPS(keep, oldScale, oldScale)
		build.VADDPS(oldScale, e, e)
		build.VFMADD231PS(oldScale, o, f)
		build.VMOVUPS(e, empty.Offset(j))
		build.VMOVUPS(f, full.Offset(j))
	}
	nextRow(at, end)
	build.VMOVUPS(change, pointer("change"))
	finish()
}

// logRatio is bp's function of that name, for two rows that it overwrites. It gives fixed-point numbers.
func (set isa) logRatio(c constants, a, b row) row {
	whole := set.row()
	whole.each(func(j int, v reg.VecVirtual) { build.VPSUBD(b[j], a[j], v) })
	whole.apply(build.VPADDD, c.row(rowHalfOctave))
	whole.each(func(_ int, v reg.VecVirtual) { set.and(c.row(rowOctaves), v, v) })
	b.each(func(j int, v reg.VecVirtual) { build.VPADDD(whole[j], v, v) })
	a.each(func(j int, s reg.VecVirtual) {
		sum := set.vector()
		build.VADDPS(b[j], s, sum)
		build.VSUBPS(b[j], s, s)
		build.VDIVPS(sum, s, s)
	})
	whole.apply(build.VPSRAVD, c.row(rowShift))
	a.each(func(j int, s reg.VecVirtual) {
		build.VMULPS(s, s, b[j])
		series := set.load(c.row(rowLog + 2))
		build.VFMADD213PS(c.row(rowLog+1), b[j], series)
		build.VFMADD213PS(c.row(rowLog), series, b[j])
	})
	a.each(func(j int, s reg.VecVirtual) { build.VMULPS(b[j], s, s) })
	a.each(func(_ int, v reg.VecVirtual) { build.VCVTPS2DQ(v, v) })
	a.each(func(j int, v reg.VecVirtual) { build.VPADDD(whole[j], v, v) })
	return a
}

func (set isa) scatter() {
	set.function("scatter", "func(c, empty, full *float32, total, variable, message *int32, rows, ahead int)",
		"scatter"+set.name+" sets message[e] = clamp(logRatio(full[e], empty[e])), and adds the move to total[variable[e]].",
		"It overwrites full. Unless ahead is 0, it prefetches the totals of the edges so many rows further on.")
	at, end := zero(), rowsInBytes("rows")
	c, total := constants{pointer("c")}, pointer("total")
	empty, full := indexed("empty", at), indexed("full", at)
	variable, message := indexed("variable", at), indexed("message", at)
	ahead := rowsInBytes("ahead")

	build.Label("row")
	h := set.logRatio(c, set.loadRow(full), set.loadRow(empty))
	set.clamp(c, h)
	h.each(func(j int, v reg.VecVirtual) {
		move := set.vector()
		build.VPSUBD(message.Offset(j*set.bytes), v, move)
		build.VMOVUPS(v, message.Offset(j*set.bytes))
		build.VMOVUPS(move, full.Offset(j*set.bytes))
	})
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
	nextRow(at, end)
	build.JE(operand.LabelRef("totals"))
	finish()
}
