// Command bp generates the vector kernels of package bp, for AVX2 and AVX-512.
//
// A block of edges goes through four stages: gather finds the cavity odds, weigh evaluates the constraints, damp mixes
// the new messages with the old, and scatter stores them. A row is one leg of a tile of 32 constraints.
package main

//go:generate go run . -out ../../../bp/kernel_amd64.s -stubs ../../../bp/kernel_amd64.go -pkg bp

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes    = 32
	rowBytes = 4 * lanes
)

// The rows of bp's constants, in the order of its fields.
const (
	rowZero = iota
	rowOne
	rowFloor
	rowHighOdds
	rowLowOdds
	rowHighTotal
	rowLowTotal
	rowMantissa
	rowShift
	rowHalf
	rowMagnitude
	rowAllowed // K+1 rows
)

// constants addresses them.
type constants struct{ first operand.Mem }

func (c constants) row(index int) operand.Mem { return c.first.Offset(index * rowBytes) }

// isa is an instruction set.
type isa struct {
	name  string
	bytes int // of a vector
}

func main() {
	for _, set := range []isa{{"AVX2", 32}, {"AVX512", 64}} {
		set.gather()
		set.weighNarrow()
		set.weighWide()
		set.damp()
		set.scatter()
	}
	build.Generate()
}

func (set isa) vector() reg.VecVirtual {
	if set.bytes == 64 {
		return build.ZMM()
	}
	return build.YMM()
}

func (set isa) load(from operand.Op) reg.VecVirtual {
	v := set.vector()
	build.VMOVUPS(from, v)
	return v
}

// row is the vectors that hold one row.
type row []reg.VecVirtual

func (set isa) row() row {
	r := make(row, rowBytes/set.bytes)
	for j := range r {
		r[j] = set.vector()
	}
	return r
}

func (set isa) loadRow(from operand.Mem) row {
	r := set.row()
	for j, v := range r {
		build.VMOVUPS(from.Offset(j*set.bytes), v)
	}
	return r
}

func (set isa) storeRow(r row, to operand.Mem) {
	for j, v := range r {
		build.VMOVUPS(v, to.Offset(j*set.bytes))
	}
}

func (set isa) function(name, signature string, doc ...string) {
	build.TEXT(name+set.name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	build.Doc(doc...)
}

func parameter(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func pointer(name string) operand.Mem { return operand.Mem{Base: parameter(name)} }

// indexed is a pointer parameter plus a byte offset that is kept in a register.
func indexed(name string, offset reg.Register) operand.Mem {
	return operand.Mem{Base: parameter(name), Index: offset, Scale: 1}
}

func copyOf(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

func zero() reg.Register {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}

// rowsInBytes loads a parameter that counts rows.
func rowsInBytes(name string) reg.Register {
	r := parameter(name)
	build.SHLQ(operand.U8(7), r)
	return r
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}
