package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (w width) branch() {
	build.TEXT("branch"+w.name, build.NOSPLIT, "func(block, other, weights []uint64, around []uint32, open []uint64)")
	block, end := bounds("block", 8)
	other, weights, around := base("other"), base("weights"), base("around")
	var best [scoreBits]vector
	for b := range best {
		best[b] = w.zero()
	}
	seen := w.zero()
	until(block, end, func() {
		score := w.score(weights, around)
		level := w.andNot(at(block, w.row), w.load(at(block, 0)))
		ahead := w.andNot(level, seen)
		w.orInto(seen, level)
		// From the highest bit down, so that no bit of best waits for a lower one.
		for b := scoreBits - 1; b >= 0; b-- {
			mine, theirs := w.and(score[b], level), w.andNot(best[b], ahead)
			w.orAndNot(ahead, mine, theirs)
			if b > 0 {
				w.clearUnless(level, theirs, mine)
			}
			w.emit(build.VPOR, build.VPORQ, mine, theirs, best[b])
		}
		w.move(ahead, at(other, 0))
		build.ADDQ(imm32(2*w.row), block)
		build.ADDQ(imm32(2*w.row), other)
	})
	w.move(seen, at(base("open"), 0))

	start, taken := base("block"), w.zero()
	until(start, block, func() {
		build.SUBQ(imm32(2*w.row), block)
		build.SUBQ(imm32(2*w.row), other)
		chosen, high := w.andNot(at(other, 0), taken), w.load(at(block, w.row))
		w.orInto(taken, chosen)
		w.move(w.or(at(block, 0), chosen), at(other, 0))
		w.move(high, at(other, w.row))
		w.move(w.xor(chosen, high), at(block, w.row))
	})
	leave()
}

// score adds the weights of a variable's constraints to its bias. The highest bit, once set, stays set.
func (w width) score(weights, around reg.Register) (score [scoreBits]vector) {
	for b := range score {
		score[b] = w.vector()
		build.VPBROADCASTD(at(around, 4*b), score[b])
	}
	build.ADDQ(imm32(4*scoreBits), around)
	list(around, 4, func() {
		weight := word(weights, at(around, 0))
		carry := w.and(weight, score[0])
		w.xorInto(score[0], weight)
		for b := 1; b < scoreBits-1; b++ {
			if b < weightBits {
				w.add(score[b], carry, weight.Offset(b*w.row))
				continue
			}
			next := w.and(carry, score[b])
			w.xorInto(score[b], carry)
			carry = next
		}
		w.orInto(score[scoreBits-1], carry)
	})
	return score
}

// add is a full adder, in place.
func (w width) add(sum, carry vector, x operand.Mem) {
	if w.wide() {
		bit := w.load(x)
		build.VPTERNLOGQ(operand.U8(tableA^tableB^tableC), bit, carry, sum)
		build.VPTERNLOGQ(operand.U8(tableA&tableC|(tableA|tableC)&^tableB), bit, sum, carry)
		return
	}
	both, one := w.and(x, sum), w.xor(x, sum)
	build.VPXOR(one, carry, sum)
	build.VPOR(both, w.and(one, carry), carry)
}
