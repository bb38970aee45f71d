package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gatherEight loads eight totals one by one. That beats the gather instruction on AMD's processors, and does not suffer
// from the microcode that guards it on Intel's.
func gatherEight(total, variable, to operand.Mem) {
	eight := build.YMM()
	for lane := 0; lane < 8; lane += 2 {
		second, first := build.GP64(), build.GP64()
		build.MOVQ(variable.Offset(4*lane), second)
		build.MOVL(second.As32(), first.As32())
		build.SHRQ(operand.U8(32), second)
		for i, v := range []reg.Register{first, second} {
			if lane+i == 0 {
				build.VPBROADCASTD(total.Idx(v, 4), eight)
				continue
			}
			one := build.YMM()
			build.VPBROADCASTD(total.Idx(v, 4), one)
			build.VPBLENDD(operand.U8(1<<(lane+i)), one, eight, eight)
		}
	}
	build.VMOVUPS(eight, to)
}

// jumpIfNil tests a pointer parameter.
func jumpIfNil(p operand.Mem, label string) {
	build.TESTQ(p.Base, p.Base)
	build.JZ(operand.LabelRef(label))
}

// loop ends a loop that goes on by so many bytes.
func loop(label string, bytes int, at reg.Register, end operand.Op) {
	build.ADDQ(operand.U32(bytes), at)
	build.CMPQ(at, end)
	build.JB(operand.LabelRef(label))
}

func (set isa) gather() {
	set.function("gather", "func(c, product, odds *float32, total, variable *int32, message *float32, rows int)",
		"gather"+set.name+" sets product[e] = wideFloat.odds(total[variable[e]]), odds[e] = bounded(product[e]/message[e]).",
		"A nil variable stands for variable[e] = e.")
	at, end := zero(), rowsInBytes("rows")
	c, total := constants{pointer("c")}, pointer("total")
	product, odds := indexed("product", at), indexed("odds", at)
	variable, message := indexed("variable", at), indexed("message", at)
	one, shift, mantissa := set.load(c.row(rowOne)), set.load(c.row(rowShift)), set.load(c.row(rowMantissa))
	high, low := set.load(c.row(rowHighTotal)), set.load(c.row(rowLowTotal))
	highest, lowest := set.load(c.row(rowHighOdds)), set.load(c.row(rowLowOdds))

	jumpIfNil(variable, "convert")
	build.Label("load")
	gatherEight(total, variable, product)
	loop("load", 32, at, end)

	build.XORQ(at, at)
	build.MOVQ(product.Base, total.Base)

	build.Label("convert")
	v, fraction := set.load(total.Idx(at, 1)), set.vector()
	build.VANDPS(mantissa, v, fraction)
	build.VANDNPS(v, mantissa, v)
	build.VPMINSD(high, v, v)
	build.VPMAXSD(low, v, v)
	build.VORPS(fraction, v, v)
	build.VPSLLVD(shift, v, v)
	build.VPADDD(one, v, v)
	build.VMOVUPS(v, product)
	build.VDIVPS(message, v, v)
	build.VPMINSD(highest, v, v)
	build.VPMAXSD(lowest, v, v)
	build.VMOVUPS(v, odds)
	loop("convert", set.bytes, at, end)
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
	set.function("damp", "func(c, step, message, empty, full, change *float32, rows int)",
		"damp"+set.name+" sets full to the odds that mix the share step[lane] of empty : full with the rest of 1 : message,",
		"and adds the changes in probability to change[0:16].")
	at, end := zero(), rowsInBytes("rows")
	c, step := constants{pointer("c")}, pointer("step")
	message, empty, full := indexed("message", at), indexed("empty", at), indexed("full", at)
	one, change := set.load(c.row(rowOne)), set.load(pointer("change"))
	keep := set.loadRow(step)
	for _, v := range keep {
		build.VSUBPS(v, one, v)
	}

	build.Label("row")
	for j := range keep {
		j, keep := j*set.bytes, keep[j]
		o, e, f := set.load(message.Offset(j)), set.load(empty.Offset(j)), set.load(full.Offset(j))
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
		build.VANDPS(c.row(rowMagnitude), difference, difference)
		build.VMULPS(oldScale, difference, difference)
		build.VADDPS(difference, change, change)
		build.VMULPS(keep, oldScale, oldScale)
		build.VADDPS(oldScale, e, e)
		build.VFMADD231PS(oldScale, o, f)
		build.VDIVPS(e, f, f)
		build.VMOVUPS(f, full.Offset(j))
	}
	loop("row", rowBytes, at, end)
	build.VMOVUPS(change, pointer("change"))
	finish()
}

// addPair adds two moves to their totals, with one load for both moves and one for both variables.
func addPair(total, variable, moves operand.Mem) {
	variables, pair, first := build.GP64(), build.GP64(), build.GP64()
	build.MOVQ(variable, variables)
	build.MOVQ(moves, pair)
	build.MOVL(variables.As32(), first.As32())
	build.ADDL(pair.As32(), total.Idx(first, 4))
	build.SHRQ(operand.U8(32), variables)
	build.SHRQ(operand.U8(32), pair)
	build.ADDL(pair.As32(), total.Idx(variables, 4))
}

func (set isa) scatter() {
	set.function("scatter", "func(c, product, fresh, moves *float32, total, variable *int32, message *float32, rows int)",
		"scatter"+set.name+" sets message[e] = bounded(fresh[e]), and adds its wideFloat.move to total[variable[e]].",
		"The totals lag a row behind, with the moves in a row of scratch, so that no load waits for a division.",
		"A nil variable stands for variable[e] = e.")
	at, end := zero(), rowsInBytes("rows")
	c, total := constants{pointer("c")}, pointer("total")
	product, fresh, moves := indexed("product", at), indexed("fresh", at), pointer("moves")
	variable, message, behind := indexed("variable", at), indexed("message", at), pointer("variable")
	highest, lowest := set.load(c.row(rowHighOdds)), set.load(c.row(rowLowOdds))
	half, shift := set.load(c.row(rowHalf)), set.load(c.row(rowShift))
	move := func(j int) reg.VecVirtual {
		v, odds := set.vector(), set.load(product.Offset(j))
		build.VPMINSD(fresh.Offset(j), highest, v)
		build.VPMAXSD(lowest, v, v)
		old := set.load(message.Offset(j))
		build.VMOVUPS(v, message.Offset(j))
		build.VDIVPS(old, v, v)
		build.VMULPS(odds, v, v)
		build.VPSUBD(half, odds, odds)
		build.VPSUBD(odds, v, v)
		build.VPSRAVD(shift, v, v)
		return v
	}
	jumpIfNil(variable, "vector")
	set.storeRow(set.loadRow(c.row(rowZero)), moves)

	build.Label("row")
	for j := 0; j < rowBytes; j += set.bytes {
		v := move(j)
		for pair := j; pair < j+set.bytes; pair += 8 {
			addPair(total, behind.Offset(pair), moves.Offset(pair))
		}
		build.VMOVUPS(v, moves.Offset(j))
	}
	build.LEAQ(variable, behind.Base)
	loop("row", rowBytes, at, end)

	build.XORQ(at, at)
	build.Label("last")
	addPair(total, behind.Idx(at, 1), moves.Idx(at, 1))
	loop("last", 8, at, operand.U32(rowBytes))
	finish()

	build.Label("vector")
	v := move(0)
	build.VPADDD(total.Idx(at, 1), v, v)
	build.VMOVUPS(v, total.Idx(at, 1))
	loop("vector", set.bytes, at, end)
	finish()
}
