package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Up to this K, a product of K-1 odds is within a float32's range.
const minNarrow, maxNarrow = 3, 6

const weighSignature = "func(c, odds, empty, full, scratch *float32, k, rows int)"

// weighNarrow is bp's constraint.weigh, unrolled for each small K.
func (set isa) weighNarrow() {
	set.function("weighNarrow", weighSignature,
		fmt.Sprintf("weighNarrow%s is constraint.weigh for each lane of each tile of k rows, for k from %d to %d.",
			set.name, minNarrow, maxNarrow), "A weight that the rule forbids is 0.")
	at, end, width := zero(), rowsInBytes("rows"), parameter("k")
	c, scratch := constants{pointer("c")}, pointer("scratch")
	odds, empty, full := indexed("odds", at), indexed("empty", at), indexed("full", at)
	for k := minNarrow; k <= maxNarrow; k++ {
		this, next := fmt.Sprint("k", k), fmt.Sprint("not", k)
		build.CMPQ(width, operand.U8(k))
		build.JNE(operand.LabelRef(next))
		build.Label(this)
		set.weighVector(k, c.row(rowAllowed), odds, empty, full, scratch)
		build.ADDQ(operand.U8(set.bytes), at)
		build.TESTQ(operand.U32(rowBytes-1), at)
		build.JNZ(operand.LabelRef(this))
		build.ADDQ(operand.U32((k-1)*rowBytes), at)
		build.CMPQ(at, end)
		build.JB(operand.LabelRef(this))
		build.Label(next)
	}
	finish()
}

func (set isa) weighVector(k int, allowed, odds, empty, full, scratch operand.Mem) {
	rest, later := make([][]operand.Op, k), row{}
	for r := range k + 1 {
		rest[k-1] = append(rest[k-1], allowed.Offset(r*rowBytes))
		later = append(later, set.load(rest[k-1][r]))
	}
	for i := k - 1; i > 0; i-- {
		o := set.load(odds.Offset(i * rowBytes))
		for r := range i + 1 {
			build.VFMADD231PS(later[r+1], o, later[r])
			if i == 1 {
				rest[0] = append(rest[0], later[r])
				continue
			}
			build.VMOVUPS(later[r], scratch)
			rest[i-1], scratch = append(rest[i-1], scratch), scratch.Offset(set.bytes)
		}
	}
	seen := make(row, k) // seen[0] is 1, and is left out
	for i := range k {
		for value, to := range []operand.Mem{empty, full} {
			weight := set.load(rest[i][value])
			for r := 1; r <= i; r++ {
				build.VFMADD231PS(rest[i][r+value], seen[r], weight)
			}
			build.VMOVUPS(weight, to.Offset(i*rowBytes))
		}
		if i == k-1 {
			break
		}
		o := set.load(odds.Offset(i * rowBytes))
		if seen[i+1] = o; i == 0 {
			continue
		}
		seen[i+1] = set.vector()
		build.VMULPS(seen[i], o, seen[i+1])
		for r := i; r > 1; r-- {
			build.VFMADD231PS(seen[r-1], o, seen[r])
		}
		build.VADDPS(o, seen[1], seen[1])
	}
}

// repeat runs body with an offset that goes up by rows from 0 to last.
func repeat(label string, last reg.Register, body func(offset reg.Register)) {
	offset := zero()
	build.Label(label)
	body(offset)
	build.ADDQ(operand.U32(rowBytes), offset)
	build.CMPQ(offset, last)
	build.JBE(operand.LabelRef(label))
}

// mix sets to[r] = a·from[r] + b·from[r+1] for the rows r up to last.
func (set isa) mix(label string, a, b row, from, to operand.Mem, last reg.Register) {
	repeat(label, last, func(r reg.Register) {
		for j := range a {
			v, source := set.vector(), from.Idx(r, 1).Offset(j*set.bytes)
			build.VMULPS(source, a[j], v)
			build.VFMADD231PS(source.Offset(rowBytes), b[j], v)
			build.VMOVUPS(v, to.Idx(r, 1).Offset(j*set.bytes))
		}
	})
}

// weighWide is bp's constraint.weigh as loops over k. It works with probabilities, as products of odds would overflow.
func (set isa) weighWide() {
	set.function("weighWide", weighSignature,
		"weighWide"+set.name+" is constraint.weigh, up to a factor, for each lane of each tile of k rows.",
		"It overwrites odds. The first 34 rows of scratch end with a row of zeros, and a copy of the rule's vector follows.")
	const seenRows, flushDenormals = 34, 0x8040
	control := build.AllocLocal(8)
	build.VSTMXCSR(control)
	build.VSTMXCSR(control.Offset(4))
	build.ORL(operand.U32(flushDenormals), control.Offset(4))
	build.VLDMXCSR(control.Offset(4))
	c, odds, empty, full := constants{pointer("c")}, pointer("odds"), pointer("empty"), pointer("full")
	k, left := rowsInBytes("k"), rowsInBytes("rows")
	one := c.row(rowOne)

	build.Label("tile")
	rest, leg := pointer("scratch"), copyOf(k)
	build.ADDQ(operand.U32(seenRows*rowBytes), rest.Base)
	seen := operand.Mem{Base: build.GP64()} // grows downwards, so that it is updated in place
	build.LEAQ(rest.Offset(-2*rowBytes), seen.Base)
	set.storeRow(set.loadRow(one), seen)
	build.Label("backward")
	build.SUBQ(operand.U32(rowBytes), leg)
	p, q := set.loadRow(odds.Idx(leg, 1)), set.loadRow(one)
	for j := range p {
		sum := set.vector()
		build.VADDPS(p[j], q[j], sum)
		build.VDIVPS(sum, q[j], q[j])
		build.VMULPS(p[j], q[j], p[j])
	}
	set.storeRow(p, odds.Idx(leg, 1))
	set.storeRow(q, empty.Idx(leg, 1))
	build.TESTQ(leg, leg)
	build.JZ(operand.LabelRef("forward"))
	below := operand.Mem{Base: build.GP64()}
	build.LEAQ(rest.Idx(leg, 1).Offset(2*rowBytes), below.Base)
	set.mix("complete", q, p, rest, below, leg)
	build.MOVQ(below.Base, rest.Base)
	build.JMP(operand.LabelRef("backward"))

	build.Label("forward")
	weights := []row{set.loadRow(c.row(rowFloor)), set.loadRow(c.row(rowFloor))}
	repeat("dot", leg, func(r reg.Register) {
		for j, weight := range set.loadRow(seen.Idx(r, 1)) {
			for value := range weights {
				build.VFMADD231PS(rest.Idx(r, 1).Offset(value*rowBytes+j*set.bytes), weight, weights[value][j])
			}
		}
	})
	q = set.loadRow(empty.Idx(leg, 1))
	set.storeRow(weights[0], empty.Idx(leg, 1))
	set.storeRow(weights[1], full.Idx(leg, 1))
	p = set.loadRow(odds.Idx(leg, 1))
	build.ADDQ(operand.U32(rowBytes), leg)
	build.CMPQ(leg, k)
	build.JE(operand.LabelRef("weighed"))
	build.SUBQ(operand.U32(rowBytes), seen.Base)
	set.storeRow(set.loadRow(c.row(rowZero)), seen)
	set.mix("count", p, q, seen, seen, leg)
	build.SUBQ(leg, rest.Base)
	build.SUBQ(operand.U32(2*rowBytes), rest.Base)
	build.JMP(operand.LabelRef("forward"))

	build.Label("weighed")
	for _, rows := range []operand.Mem{odds, empty, full} {
		build.ADDQ(k, rows.Base)
	}
	build.SUBQ(k, left)
	build.JNZ(operand.LabelRef("tile"))
	build.VLDMXCSR(control)
	finish()
}
