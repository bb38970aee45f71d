package bp

import (
	"math"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
)

const (
	blockRows = 32 // the stages take this many rows at a time, so that their results stay in the first cache
	seenRows  = 34 // of weighWide's scratch
	// With more variables than this the totals outgrow the second cache, and prefetching pays.
	prefetchFrom = 200_000
)

// row is a value for each constraint of a tile.
type row [lanes]float32

func filled(value float64) (r row) {
	for lane := range r {
		r[lane] = float32(value)
	}
	return r
}

func filledBits(bits uint32) row { return filled(float64(math.Float32frombits(bits))) }

// constants are read by the assembly, whose generator lists them in the same order.
type constants struct {
	zero, one, floor, unit, high, low, rounder row
	exp                                        [5]row
	log                                        [3]row
	whole, halfOctave, octaves, magnitude      row
	allowed                                    [maxNarrow + 1]row
}

const minNarrow, maxNarrow = 3, 6

// vectorWorker updates batches with the assembly kernels.
type vectorWorker struct {
	odds, empty, full [blockRows]row
	constants
	step    row
	scratch []row
	*state

	gather  func(c, odds *float32, total, variable, message *int32, rows int)
	weigh   func(c, odds, empty, full, scratch *float32, k, rows int)
	scatter func(c, step, empty, full, moved *float32, total, variable, message *int32, rows, ahead int)

	last  row // step, with zeros in the padding
	moved [16]float32
}

func newWorker(s *state) worker {
	w := &vectorWorker{state: s}
	narrow, wide := weighNarrowAVX2, weighWideAVX2
	switch s.kernel {
	case kernel.Portable:
		return &portableWorker{state: s}
	case kernel.AVX2:
		w.gather, w.scatter = gatherAVX2, scatterAVX2
	case kernel.AVX512:
		w.gather, w.scatter, narrow, wide = gatherAVX512, scatterAVX512, weighNarrowAVX512, weighWideAVX512
	}
	w.constants, w.step = newConstants(s), filled(1-s.options.Damping)
	w.scratch = make([]row, seenRows+(s.k+1)*(s.k+2)/2)
	if w.weigh = narrow; !isNarrow(s.in.Rule()) {
		w.weigh = wide
		for sum := range s.k + 1 {
			w.scratch[seenRows+sum] = filled(s.allowed[sum])
		}
	}
	return w
}

// isNarrow reports whether the unrolled kernel takes the rule. It needs each value of a leg to be possible.
func isNarrow(rule csp.Rule) bool {
	return rule.K() >= minNarrow && rule.K() <= maxNarrow && rule.Mask() != 1 && rule.Mask() != 1<<rule.K()
}

func newConstants(s *state) constants {
	c := constants{
		one:        filled(1),
		floor:      filled(0x1p-100), // the difference of two weights is then never denormal
		unit:       filled(s.unit),
		high:       filled(float64(s.limit)),
		low:        filled(-float64(s.limit)),
		rounder:    filled(3 << 22),
		exp:        [...]row{filled(exp1), filled(exp2), filled(exp3), filled(exp4), filled(exp5)},
		log:        [...]row{filled(log1 * s.one), filled(log3 * s.one), filled(log5 * s.one)},
		whole:      filled(s.one * 0x1p-23),
		halfOctave: filledBits(1 << 22),
		octaves:    filledBits(0x1ff << 23),
		magnitude:  filledBits(1<<31 - 1),
	}
	for sum := range c.allowed {
		c.allowed[sum] = filled(s.allowed[sum])
	}
	return c
}

func (w *vectorWorker) update(first, size int) int64 {
	clear(w.moved[:])
	at, block := first*w.k/lanes, blockRows/w.k*w.k
	end := at + size/lanes*w.k
	for ; at < end; at += block {
		w.updateRows(at, min(block, end-at), &w.step)
	}
	if used := size % lanes; used > 0 {
		w.last = w.step
		clear(w.last[used:])
		w.updateRows(end, w.k, &w.last)
	}
	moved := 0.0
	for _, part := range w.moved {
		moved += float64(part)
	}
	return int64(moved)
}

func (w *vectorWorker) updateRows(first, rows int, step *row) {
	ahead := 0
	if len(w.total) > prefetchFrom && (first+2*rows)*lanes <= len(w.variable) {
		ahead = rows
	}
	c, odds, empty, full := &w.zero[0], &w.odds[0][0], &w.empty[0][0], &w.full[0][0]
	total, variable, message := &w.total[0], &w.variable[first*lanes], &w.message[first*lanes]
	w.gather(c, odds, total, variable, message, rows)
	w.weigh(c, odds, empty, full, &w.scratch[0][0], w.k, rows)
	w.scatter(c, &step[0], empty, full, &w.moved[0], total, variable, message, rows, ahead)
}
