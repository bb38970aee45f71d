// Command lattice generates the vector forms of the lattice search's advancePortable and projectPortable.
package main

//go:generate go run . -pkg lattice -out ../../../exact/internal/lattice/vector_amd64.s -stubs ../../../exact/internal/lattice/vector_amd64.go

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa writes the kernels for one width of vector.
type isa struct {
	name   string
	vector func() reg.VecVirtual
	bytes  int
}

func main() {
	magnitude := build.ConstData("magnitude", operand.U32(0x7fffffff))
	half := build.ConstData("half", operand.F32(0.5))
	for _, set := range []isa{{"AVX2", build.YMM, 32}, {"AVX512", build.ZMM, 64}} {
		set.advance(magnitude, half)
		set.project()
	}
	build.Generate()
}

func (s isa) begin(name, signature string) {
	build.TEXT(name+s.name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	build.Doc(fmt.Sprintf("%s%s is %[1]sPortable for vectors of a positive multiple of stride entries.", name, s.name))
}

func (s isa) broadcast(from operand.Op) reg.VecVirtual {
	all := s.vector()
	build.VBROADCASTSS(from, all)
	return all
}

func (s isa) load(from operand.Op) reg.VecVirtual {
	v := s.vector()
	build.VMOVUPS(from, v)
	return v
}

func (s isa) zero() reg.VecVirtual {
	v := s.vector()
	build.VXORPS(v, v, v)
	return v
}

func base(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

func byteLength(slice string) reg.Register {
	length := build.Load(build.Param(slice).Len(), build.GP64())
	build.SHLQ(operand.U8(2), length)
	return length
}

// rows gives pointers to count vectors that lie one after another.
func rows(first, length reg.Register, count int) []reg.Register {
	pointers := []reg.Register{first}
	for len(pointers) < count {
		next := build.GP64()
		build.LEAQ(operand.Mem{Base: pointers[len(pointers)-1], Index: length, Scale: 1}, next)
		pointers = append(pointers, next)
	}
	return pointers
}

// each repeats the body along the vectors. The body gets the current place in the vector at a pointer.
func (s isa) each(label string, length reg.Register, body func(at func(reg.Register) operand.Mem)) {
	offset := build.GP64()
	build.XORQ(offset, offset)
	build.Label(label)
	body(func(pointer reg.Register) operand.Mem { return operand.Mem{Base: pointer, Index: offset, Scale: 1} })
	build.ADDQ(operand.U8(uint8(s.bytes)), offset)
	build.CMPQ(offset, length)
	build.JLT(operand.LabelRef(label))
}

// total adds up a vector into its first entry.
func (s isa) total(sum reg.VecVirtual) reg.Register {
	other := build.YMM()
	if s.bytes == 64 {
		build.VEXTRACTF32X8(operand.U8(1), sum, other)
		build.VADDPS(other, sum.AsY(), sum.AsY())
	}
	low, high := sum.AsX(), other.AsX()
	build.VEXTRACTF128(operand.U8(1), sum.AsY(), high)
	build.VADDPS(high, low, low)
	build.VMOVHLPS(low, low, high)
	build.VADDPS(high, low, low)
	build.VMOVSHDUP(low, high)
	build.VADDSS(high, low, low)
	return low
}

func (s isa) advance(magnitudeBits, halfValue operand.Mem) {
	s.begin("advance",
		"func(to, from, direction, residue []float32, by *[5]float32) (product, size, excess, square float32)")
	length := byteLength("residue")
	to, from := rows(base("to"), length, 3), rows(base("from"), length, 3)
	direction, residue := base("direction"), base("residue")
	by := operand.Mem{Base: build.Load(build.Param("by"), build.GP64())}
	var steps [4]reg.VecVirtual
	for i := range steps {
		steps[i] = s.broadcast(by.Offset(4 * i))
	}
	side, negativeSide := s.broadcast(by.Offset(16)), s.zero()
	build.VSUBPS(side, negativeSide, negativeSide)
	magnitude, half := s.broadcast(magnitudeBits), s.broadcast(halfValue)
	product, size, excess, square := s.zero(), s.zero(), s.zero(), s.zero()
	s.each("entries", length, func(at func(reg.Register) operand.Mem) {
		along := s.load(at(direction))
		w, p, u := s.load(at(from[0])), s.load(at(from[1])), s.load(at(from[2]))
		build.VFMADD231PS(at(residue), steps[3], u)
		for i, v := range []reg.VecVirtual{w, p, u} {
			build.VFMADD231PS(along, steps[i], v)
			build.VMOVUPS(v, at(to[i]))
		}
		build.VFMADD231PS(u, w, product)
		build.VANDPS(magnitude, u, w)
		build.VADDPS(w, size, size)
		build.VADDPS(p, u, u)
		build.VMINPS(side, u, u)
		build.VMAXPS(negativeSide, u, u)
		build.VSUBPS(u, p, u)
		build.VMOVUPS(u, at(residue))
		build.VFMADD231PS(u, u, square)
		build.VANDPS(magnitude, p, p)
		build.VMAXPS(half, p, p)
		build.VSUBPS(half, p, p)
		build.VFMADD231PS(p, p, excess)
	})
	for i, sum := range []reg.VecVirtual{product, size, excess, square} {
		result, err := build.ReturnIndex(i).Resolve()
		if err != nil {
			panic(err)
		}
		build.VMOVSS(s.total(sum), result.Addr)
	}
	build.VZEROUPPER()
	build.RET()
}

// project takes the axes in groups, and uses each group twice while it is in the first-level cache.
func (s isa) project() {
	s.begin("project", "func(projection, x, axes []float32)")
	length, end := byteLength("x"), byteLength("axes")
	projection, x, axes := base("projection"), base("x"), base("axes")
	build.ADDQ(axes, end)
	zero := s.zero()
	s.each("clear", length, func(at func(reg.Register) operand.Mem) { build.VMOVUPS(zero, at(projection)) })
	for _, count := range []int{7, 3, 1} {
		label := fmt.Sprint("group", count)
		build.Label(label)
		group := rows(axes, length, count+1)
		build.CMPQ(group[count], end)
		build.JHI(operand.LabelRef(label + "done"))
		alongs := make([]reg.VecVirtual, count)
		for i := range alongs {
			alongs[i] = s.zero()
		}
		s.each(label+"dot", length, func(at func(reg.Register) operand.Mem) {
			entries := s.load(at(x))
			for i, along := range alongs {
				build.VFMADD231PS(at(group[i]), entries, along)
			}
		})
		for _, along := range alongs {
			build.VBROADCASTSS(s.total(along), along)
		}
		s.each(label+"add", length, func(at func(reg.Register) operand.Mem) {
			sum := s.load(at(projection))
			for i, along := range alongs {
				build.VFMADD231PS(at(group[i]), along, sum)
			}
			build.VMOVUPS(sum, at(projection))
		})
		build.MOVQ(group[count], axes)
		build.JMP(operand.LabelRef(label))
		build.Label(label + "done")
	}
	build.VZEROUPPER()
	build.RET()
}
