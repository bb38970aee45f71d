package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// weave emits the vector work for a row with scalar chores spread through it. The processor dispatches in order, so
// only work that is mixed this finely keeps both kinds of unit busy.
type weave struct {
	isa
	constants constants
	chores    []func()
}

// each emits one instruction for each vector of a row, as the chain of any one vector is long. A chore follows each.
func (w *weave) each(r row, emit func(j int, v reg.VecVirtual)) {
	for j, v := range r {
		emit(j, v)
		w.doChores(w.bytes / 32)
	}
}

func (w *weave) doChores(count int) {
	for ; count > 0 && len(w.chores) > 0; count-- {
		w.chores[0]()
		w.chores = w.chores[1:]
	}
}

// apply sets to = instruction(from, constant) throughout a row.
func (w *weave) apply(instruction func(...operand.Op), constant int, from, to row) {
	c := w.load(w.constants.row(constant))
	w.each(to, func(j int, v reg.VecVirtual) { instruction(c, from[j], v) })
}

// totalOf addresses the total of the variable at one edge.
func totalOf(total, variable operand.Mem, lane int) operand.Mem {
	v := build.GP64()
	build.MOVL(variable.Offset(4*lane), v.As32())
	return total.Idx(v, 4)
}

// gatherRow lists the chores that copy a row's totals. Single loads beat the gather instruction on AMD's processors,
// and on those of Intel's whose microcode guards it.
func gatherRow(total, variable, to operand.Mem) (chores []func()) {
	for first := 0; first < lanes; first += 8 {
		eight := build.YMM()
		chores = append(chores, func() { build.VPBROADCASTD(totalOf(total, variable, first), eight) })
		for lane := 1; lane < 8; lane++ {
			chores = append(chores, func() {
				one := build.YMM()
				build.VPBROADCASTD(totalOf(total, variable, first+lane), one)
				build.VPBLENDD(operand.U8(1<<lane), one, eight, eight)
			})
		}
		chores = append(chores, func() { build.VMOVUPS(eight, to.Offset(4*first)) })
	}
	return chores
}

// power is bp's function of that name, for a row of fixed-point numbers that it overwrites.
func (w *weave) power(h row) row {
	whole, p := w.row(), w.row()
	w.apply(build.VPADDD, rowHalf, h, whole)
	w.apply(w.and, rowWhole, whole, whole)
	w.each(h, func(j int, v reg.VecVirtual) { build.VPSUBD(whole[j], v, v) })
	w.each(h, func(_ int, v reg.VecVirtual) { build.VCVTDQ2PS(v, v) })
	w.apply(build.VPSLLVD, rowShift, whole, whole)
	highest := w.load(w.constants.row(rowExp + 4))
	w.each(p, func(_ int, v reg.VecVirtual) { build.VMOVAPS(highest, v) })
	for _, term := range []int{rowExp + 3, rowExp + 2, rowExp + 1, rowExp, rowOne} {
		w.apply(build.VFMADD213PS, term, h, p)
	}
	w.each(p, func(j int, v reg.VecVirtual) { build.VPADDD(whole[j], v, v) })
	return p
}

func (w *weave) clamp(h row) {
	w.apply(build.VPMINSD, rowHigh, h, h)
	w.apply(build.VPMAXSD, rowLow, h, h)
}

// nextRow ends a loop over rows.
func nextRow(label string, at, end reg.Register) {
	build.ADDQ(operand.U32(rowBytes), at)
	build.CMPQ(at, end)
	build.JB(operand.LabelRef(label))
}

func (set isa) gather() {
	set.function("gather", "func(c, odds, old *float32, total, variable, message *int32, rows int)",
		"gather"+set.name+" sets odds[e] = power(clamp(total[variable[e]] - message[e])) and old[e] = power(message[e]).")
	at, end := zero(), rowsInBytes("rows")
	w, total := weave{isa: set, constants: constants{pointer("c")}}, pointer("total")
	odds, old := indexed("odds", at), indexed("old", at)
	variable, message := indexed("variable", at), indexed("message", at)

	build.Label("old")
	w.chores = gatherRow(total, variable, odds)
	set.storeRow(w.power(set.loadRow(message)), old)
	w.doChores(len(w.chores))
	nextRow("old", at, end)

	build.XORQ(at, at)
	build.Label("cavity")
	h := set.loadRow(odds)
	w.each(h, func(j int, v reg.VecVirtual) { build.VPSUBD(message.Offset(j*set.bytes), v, v) })
	w.clamp(h)
	set.storeRow(w.power(h), odds)
	nextRow("cavity", at, end)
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
	set.function("damp", "func(c, step, old, empty, full, change *float32, total, later *int32, rows int)",
		"damp"+set.name+" mixes the share step[lane] of the weights empty : full with the rest of 1 : old, in place,",
		"and adds the changes in probability to change[0:16]. Meanwhile it prefetches total[later[e]], unless later is nil.")
	at, end := zero(), rowsInBytes("rows")
	c, step := constants{pointer("c")}, pointer("step")
	old, empty, full := indexed("old", at), indexed("empty", at), indexed("full", at)
	one, change := set.load(c.row(rowOne)), set.load(pointer("change"))
	total, later, keep := pointer("total"), indexed("later", at), set.loadRow(step)
	for _, v := range keep {
		build.VSUBPS(v, one, v)
	}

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
	build.TESTQ(later.Base, later.Base)
	build.JZ(operand.LabelRef("next"))
	for lane := range lanes {
		build.PREFETCHT0(totalOf(total, later, lane))
	}
	build.Label("next")
	nextRow("row", at, end)
	build.VMOVUPS(change, pointer("change"))
	finish()
}

// logRatio is bp's function of that name, for two rows that it overwrites. It gives fixed-point numbers.
func (w *weave) logRatio(a, b row) row {
	whole, series := w.row(), w.row()
	w.each(whole, func(j int, v reg.VecVirtual) { build.VPSUBD(b[j], a[j], v) })
	w.apply(build.VPADDD, rowHalfOctave, whole, whole)
	w.apply(w.and, rowOctaves, whole, whole)
	w.each(b, func(j int, v reg.VecVirtual) { build.VPADDD(whole[j], v, v) })
	w.each(a, func(j int, s reg.VecVirtual) {
		sum := w.vector()
		build.VADDPS(b[j], s, sum)
		build.VSUBPS(b[j], s, s)
		build.VDIVPS(sum, s, s)
	})
	w.apply(build.VPSRAVD, rowShift, whole, whole)
	w.each(a, func(j int, s reg.VecVirtual) {
		build.VMULPS(s, s, b[j])
		build.VMOVUPS(w.constants.row(rowLog+2), series[j])
		build.VFMADD213PS(w.constants.row(rowLog+1), b[j], series[j])
		build.VFMADD213PS(w.constants.row(rowLog), series[j], b[j])
	})
	w.each(a, func(j int, s reg.VecVirtual) { build.VMULPS(b[j], s, s) })
	w.each(a, func(_ int, v reg.VecVirtual) { build.VCVTPS2DQ(v, v) })
	w.each(a, func(j int, v reg.VecVirtual) { build.VPADDD(whole[j], v, v) })
	return a
}

// addPair lists the chores that add two moves to their totals.
func addPair(total, variable, moves operand.Mem) []func() {
	variables, pair := build.GP64(), build.GP64()
	return []func(){
		func() {
			v := build.GP64()
			build.MOVQ(variable, variables)
			build.MOVQ(moves, pair)
			build.MOVL(variables.As32(), v.As32())
			build.ADDL(pair.As32(), total.Idx(v, 4))
		},
		func() {
			build.SHRQ(operand.U8(32), variables)
			build.SHRQ(operand.U8(32), pair)
			build.ADDL(pair.As32(), total.Idx(variables, 4))
		},
	}
}

func (set isa) scatter() {
	set.function("scatter", "func(c, empty, full, moves *float32, total, variable, message *int32, rows int)",
		"scatter"+set.name+" sets message[e] = clamp(logRatio(full[e], empty[e])), and adds the move to total[variable[e]].",
		"The totals lag a row behind, with the moves waiting in a row of scratch.")
	at, end := zero(), rowsInBytes("rows")
	w, total := weave{isa: set, constants: constants{pointer("c")}}, pointer("total")
	empty, full, moves := indexed("empty", at), indexed("full", at), pointer("moves")
	variable, message, behind := indexed("variable", at), indexed("message", at), pointer("variable")
	set.storeRow(set.loadRow(w.constants.row(rowZero)), moves)

	build.Label("row")
	for offset := 0; offset < rowBytes; offset += 8 {
		w.chores = append(w.chores, addPair(total, behind.Offset(offset), moves.Offset(offset))...)
	}
	h := w.logRatio(set.loadRow(full), set.loadRow(empty))
	w.clamp(h)
	w.doChores(len(w.chores))
	w.each(h, func(j int, v reg.VecVirtual) {
		move := set.vector()
		build.VPSUBD(message.Offset(j*set.bytes), v, move)
		build.VMOVUPS(v, message.Offset(j*set.bytes))
		build.VMOVUPS(move, moves.Offset(j*set.bytes))
	})
	build.LEAQ(variable, behind.Base)
	nextRow("row", at, end)

	build.XORQ(at, at)
	build.Label("last")
	w.chores = addPair(total, behind.Idx(at, 1), moves.Idx(at, 1))
	w.doChores(len(w.chores))
	build.ADDQ(operand.U8(8), at)
	build.CMPQ(at, operand.U32(rowBytes))
	build.JB(operand.LabelRef("last"))
	finish()
}
