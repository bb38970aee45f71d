package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Constraints of up to this many variables get loops of their own, unrolled.
const (
	unrolledExactly = 6
	unrolledAnyRule = 8
)

type scanner struct {
	width
	block, legs, end reg.Register
	dead             vector
}

func (w width) scan() {
	build.TEXT("scan"+w.name, build.NOSPLIT,
		"func(block []uint64, legs, terms []uint32, k, exactly, depth int, counts, weights, dead []uint64)")
	s := scanner{width: w, block: base("block"), dead: w.zero()}
	s.legs, s.end = bounds("legs", 4)
	k, exactly := number("k"), number("exactly")
	for size := 3; size <= unrolledAnyRule; size++ {
		when(k, size, func() {
			for r := 1; 2*r <= size && size <= unrolledExactly; r++ {
				when(exactly, r, func() { s.exactly(r, size) })
			}
			s.unrolled(size)
		})
	}
	s.looped(k)
}

func (s scanner) finish() {
	s.move(s.dead, at(base("dead"), 0))
	leave()
}

// variable addresses the low row of the constraint's variable i.
func (s scanner) variable(i int) operand.Mem { return word(s.block, at(s.legs, 4*i)) }

// insert adds x to a counter in which level j holds the lanes that have counted more than j.
// It keeps at most depth levels, and leaves those below from stale.
func (s scanner) insert(counter []vector, x vector, from, depth int) []vector {
	old := len(counter)
	if old == 0 {
		return []vector{x}
	}
	if old < depth {
		counter = append(counter, s.and(x, counter[old-1]))
	}
	for j := old - 1; j >= max(from, 1); j-- {
		s.orAnd(counter[j], x, counter[j-1])
	}
	if from <= 0 {
		counter[0] = s.or(x, counter[0]) // a new register, as the first was an input
	}
	return counter
}

// count returns the levels from..depth-1 of the count of k rows.
func (s scanner) count(k, from, depth int, row func(i int) operand.Op) []vector {
	var counter []vector
	for i := range k {
		counter = s.insert(counter, s.load(row(i)), from-(k-1-i), depth)
	}
	return counter
}

// force sets an open variable to 0 in the lanes of falls, and to 1 in those that are not in stays.
func (s scanner) force(variable operand.Mem, lowRow, highRow operand.Op, falls, stays vector) {
	low, high := s.load(lowRow), s.load(highRow)
	s.orAndNot(low, high, stays)
	s.clearUnless(high, falls, low)
	s.move(low, variable)
	s.move(high, variable.Offset(s.row))
}

// exactly sweeps under the rule r-in-k, for which two levels of each count say all.
func (s scanner) exactly(r, k int) {
	enough := s.load(at(base("counts"), 0)) // all lanes
	until(s.legs, s.end, func() {
		variables, lows, highs := make([]operand.Mem, k), make([]operand.Op, k), make([]operand.Op, k)
		for i := range k {
			variables[i] = s.variable(i)
			lows[i], highs[i] = variables[i], variables[i].Offset(s.row)
		}
		// As many rows stay in registers as fit there.
		counted := func(rows []operand.Op, keep bool) []vector {
			return s.count(k, r-1, r+1, func(i int) operand.Op {
				if keep || s.wide() {
					rows[i] = s.load(rows[i])
				}
				return rows[i]
			})
		}
		low := counted(lows, k <= 4)
		s.orInto(s.dead, low[r])
		high := counted(highs, true)
		s.emit(build.VPAND, build.VPANDQ, high[r-1], enough, enough)
		for i := range k {
			s.force(variables[i], lows[i], highs[i], low[r-1], high[r])
		}
		build.ADDQ(imm32(4*k), s.legs)
	})
	s.orAndNot(s.dead, at(base("counts"), 0), enough)
	s.finish()
}

// level addresses the low count's row for "at least j".
func (s scanner) level(counts reg.Register, j int) operand.Mem { return at(counts, (j+1)*2*s.row) }

func (s scanner) unrolled(k int) {
	counts := base("counts")
	s.anyRule(counts, func() {
		for side := range 2 {
			counter := s.count(k, 0, k, func(i int) operand.Op { return s.variable(i).Offset(side * s.row) })
			for j, level := range counter {
				s.move(level, s.level(counts, j+1).Offset(side*s.row))
			}
		}
	}, func(body func(operand.Mem)) {
		for i := range k {
			body(s.variable(i))
		}
	}, imm32(4*k))
}

// looped counts four levels at a time, and passes what overflows them on to the next four.
func (s scanner) looped(k reg.Register) {
	const levels = 4
	counts, step := base("counts"), clone(k)
	build.SHLQ(operand.U8(2), step)
	each := func(body func(operand.Mem)) {
		leg := clone(s.legs)
		times(clone(k), func() {
			body(word(s.block, at(leg, 0)))
			build.ADDQ(imm32(4), leg)
		})
	}
	s.anyRule(counts, func() {
		// The rows to count wait at the end of counts.
		_, top := bounds("counts", 8)
		bottom := clone(top)
		each(func(variable operand.Mem) {
			build.SUBQ(imm32(2*s.row), bottom)
			s.move(s.load(variable), at(bottom, 0))
			s.move(s.load(variable.Offset(s.row)), at(bottom, s.row))
		})
		out, end := clone(counts), number("depth")
		build.IMUL3Q(imm32(2*s.row), end, end)
		build.ADDQ(counts, end)
		until(out, end, func() {
			var counter [2 * levels]vector
			for j := range counter {
				counter[j] = s.zero()
			}
			waiting := clone(bottom)
			until(waiting, top, func() {
				for side := range 2 {
					x := s.load(at(waiting, side*s.row))
					for j := side; j < len(counter); j += 2 {
						carry := s.and(x, counter[j])
						s.orInto(counter[j], x)
						x = carry
					}
					s.move(x, at(waiting, side*s.row))
				}
				build.ADDQ(imm32(2*s.row), waiting)
			})
			for j, level := range counter {
				s.move(level, s.level(out, 1).Offset(j*s.row))
			}
			build.ADDQ(imm32(2*levels*s.row), bottom)
			build.ADDQ(imm32(2*levels*s.row), out)
		})
	}, each, step)
}

// anyRule reads the rule from terms, after count has stored both counts of a constraint.
func (s scanner) anyRule(counts reg.Register, count func(), each func(func(operand.Mem)), step operand.Op) {
	weights := base("weights")
	until(s.legs, s.end, func() {
		count()
		term, falls, rises := base("terms"), s.zero(), s.zero()
		list(term, 8, func() {
			lowAt, highAt := word(counts, at(term, 0)), word(counts, at(term, 4))
			low, high := s.load(lowAt), s.load(highAt)
			s.orAndNot(s.dead, low, high)
			s.orAndNot(falls, lowAt.Offset(-2*s.row), high)
			s.orAndNot(rises, low, s.load(highAt.Offset(2*s.row)))
		})
		next := label("next")
		when(weights, 0, func() {
			stays := s.xor(at(counts, 0), rises)
			each(func(variable operand.Mem) { s.force(variable, variable, variable.Offset(s.row), falls, stays) })
			build.JMP(operand.LabelRef(next))
		})
		bits := build.GP64()
		build.MOVQ(imm32(weightBits), bits)
		times(bits, func() {
			bit := s.zero()
			list(term, 8, func() {
				s.xorInto(bit, s.and(word(counts, at(term, 4)), s.load(word(counts, at(term, 0)))))
			})
			s.move(bit, at(weights, 0))
			build.ADDQ(imm32(s.row), weights)
		})
		build.Label(next)
		build.ADDQ(step, s.legs)
	})
	s.finish()
}
