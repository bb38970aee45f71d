package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gather interleaves the slabs four at a time.
func (w width) gather() {
	const sliceBytes = 24
	build.TEXT("gather"+w.name, build.NOSPLIT, "func(block []uint64, slabs [][]uint64)")
	block, end := bounds("block", 8)
	headers, offset := base("slabs"), build.GP64()
	slabs := make([]operand.Mem, w.row/8)
	for i := range slabs {
		slabs[i] = operand.Mem{Base: build.GP64(), Index: offset, Scale: 1}
		build.MOVQ(at(headers, i*sliceBytes), slabs[i].Base)
	}
	build.XORQ(offset, offset)
	until(block, end, func() {
		for first := 0; first < len(slabs); first += 4 {
			even, odd, row := build.YMM(), build.YMM(), build.YMM()
			for i, pair := range []vector{even, odd} {
				build.VMOVDQU(slabs[first+i], pair.AsX())
				build.VINSERTI128(operand.U8(1), slabs[first+i+2], pair, pair)
			}
			build.VPUNPCKLQDQ(odd, even, row)
			build.VMOVDQU(row, at(block, 8*first))
			build.VPUNPCKHQDQ(odd, even, row)
			build.VMOVDQU(row, at(block, 8*first+w.row))
		}
		build.ADDQ(imm32(16), offset)
		build.ADDQ(imm32(2*w.row), block)
	})
	leave()
}

func pack() {
	build.TEXT("packBMI2", build.NOSPLIT, "func(slab, spill, column []uint64, words int, keep uint64, used int)")
	slab, end := bounds("slab", 8)
	column, row, keep, used := base("column"), number("words"), number("keep"), number("used")
	build.SHLQ(operand.U8(3), row)
	loop := func(spill func(x reg.Register, offset int)) {
		until(slab, end, func() {
			for i, from := range []operand.Mem{at(column, 0), {Base: column, Index: row, Scale: 1}} {
				x := build.GP64()
				build.MOVQ(from, x)
				build.PEXTQ(keep, x, x)
				spill(x, 8*i)
				build.SHLXQ(used, x, x)
				build.ORQ(x, at(slab, 8*i))
			}
			build.LEAQ(operand.Mem{Base: column, Index: row, Scale: 2}, column)
			build.ADDQ(imm32(16), slab)
		})
		build.RET()
	}
	when(length("spill"), 0, func() { loop(func(reg.Register, int) {}) })
	distance, room := base("spill"), clone(used)
	build.SUBQ(slab, distance)
	build.NEGQ(room)
	loop(func(x reg.Register, offset int) {
		rest := build.GP64()
		build.SHRXQ(room, x, rest)
		build.MOVQ(rest, operand.Mem{Base: slab, Index: distance, Scale: 1, Disp: offset})
	})
}
