// Command linalg generates the AVX2 loops of internal/linalg, whose Go equivalent is multiplier.addPortable.
package main

//go:generate go run . -out ../../linalg/kernels_amd64.s -stubs ../../linalg/kernels_amd64.go -pkg linalg

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorBytes = 32
	blockShift  = 7
	blockBytes  = 1 << blockShift
	tableBytes  = 256 * blockBytes
	tableCount  = 8
	swapHalves  = 0xb1 // of each 64-bit word, which negates digits modulo 3
	parameters  = "rows, tables *uint64, indices []uint64"
)

func main() {
	begin("addBitsAVX2", parameters, "modulo 2")
	loop(func(sum reg.VecVirtual, term operand.Mem) { build.VPXOR(term, sum, sum) })

	begin("addTritsAVX2", parameters, "modulo 3")
	loop(func(sum reg.VecVirtual, term operand.Mem) {
		b, mixed := build.YMM(), build.YMM()
		build.VMOVDQU(term, b)
		build.VPSHUFD(operand.U8(swapHalves), b, mixed)
		build.VPOR(sum, mixed, mixed)
		build.VPOR(b, sum, sum)
		build.VPXOR(mixed, sum, sum)
		build.VPSHUFD(operand.U8(swapHalves), sum, sum)
		build.VPXOR(mixed, sum, sum)
	})

	begin("addBytesAVX2", parameters+", prime uint64", "modulo a larger prime")
	low, prime := build.XMM(), build.YMM()
	build.VMOVQ(build.Load(build.Param("prime"), build.GP64()), low)
	build.VPBROADCASTB(low, prime)
	loop(func(sum reg.VecVirtual, term operand.Mem) {
		reduced := build.YMM()
		build.VPADDB(term, sum, sum)
		build.VPSUBB(prime, sum, reduced)
		build.VPMINUB(reduced, sum, sum)
	})
	build.Generate()
}

func begin(name, parameters, field string) {
	build.TEXT(name, build.NOSPLIT, "func("+parameters+")")
	build.Doc(name + " is multiplier.addPortable " + field + ", for at least one row.")
	build.Pragma("noescape")
}

// loop adds to each row one entry of each table.
func loop(add func(sum reg.VecVirtual, term operand.Mem)) {
	row := build.Load(build.Param("rows"), build.GP64())
	tables := build.Load(build.Param("tables"), build.GP64())
	index := build.Load(build.Param("indices").Base(), build.GP64())
	left := build.Load(build.Param("indices").Len(), build.GP64())
	end, table, entry := build.GP64(), build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: tables, Disp: tableCount * tableBytes}, end)

	build.Label("row")
	var sums [blockBytes / vectorBytes]reg.VecVirtual
	for i := range sums {
		sums[i] = build.YMM()
		build.VMOVDQU(operand.Mem{Base: row, Disp: i * vectorBytes}, sums[i])
	}
	build.MOVQ(tables, table)

	build.Label("table")
	build.MOVBQZX(operand.Mem{Base: index}, entry)
	build.SHLQ(operand.U8(blockShift), entry)
	build.ADDQ(table, entry)
	for i, sum := range sums {
		add(sum, operand.Mem{Base: entry, Disp: i * vectorBytes})
	}
	build.INCQ(index)
	build.ADDQ(operand.U32(tableBytes), table)
	build.CMPQ(table, end)
	build.JNE(operand.LabelRef("table"))

	for i, sum := range sums {
		build.VMOVDQU(sum, operand.Mem{Base: row, Disp: i * vectorBytes})
	}
	build.ADDQ(operand.U32(blockBytes), row)
	build.DECQ(left)
	build.JNE(operand.LabelRef("row"))
	build.VZEROUPPER()
	build.RET()
}
