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

func filled(value float64) row { return filledBits(math.Float32bits(float32(value))) }

func filledBits(bits uint32) (r row) {
	for lane := range r {
		r[lane] = math.Float32frombits(bits)
	}
	return r
}

// constants are read by the assembly, whose generator lists them in the same order.
type constants struct {
	zero, one, floor, half, high, low, whole row
	exp                                      [5]row
	log                                      [3]row
	shift, halfOctave, octaves, magnitude    row
	allowed                                  [maxNarrow + 1]row
}

const minNarrow, maxNarrow = 3, 6

// vectorWorker updates batches with the assembly kernels.
type vectorWorker struct {
	odds, old, empty, full [blockRows + 5]row // the spare rows keep them from aliasing modulo 4 KiB
	moves                  row
	constants
	step    row
	scratch []row
	*state

	gather  func(c, odds, old *float32, total, variable, message *int32, rows int)
	weigh   func(c, odds, empty, full, scratch *float32, k, rows int)
	damp    func(c, step, old, empty, full, change *float32, total, later *int32, rows int)
	scatter func(c, empty, full, moves *float32, total, variable, message *int32, rows int)

	last   row // step, with zeros in the padding
	change [16]float32
}

func newWorker(s *state) worker {
	w := &vectorWorker{state: s}
	narrow, wide := weighNarrowAVX2, weighWideAVX2
	switch s.kernel {
	case kernel.Portable:
		return &scalarWorker{state: s}
	case kernel.AVX2:
		w.gather, w.damp, w.scatter = gatherAVX2, dampAVX2, scatterAVX2
	case kernel.AVX512:
		w.gather, w.damp, w.scatter = gatherAVX512, dampAVX512, scatterAVX512
		narrow, wide = weighNarrowAVX512, weighWideAVX512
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
		half:       filledBits(1 << (s.places - 1)),
		high:       filledBits(uint32(s.limit)),
		low:        filledBits(uint32(-s.limit)),
		whole:      filledBits(math.MaxUint32 << s.places),
		log:        [...]row{filled(log1 * s.one), filled(log3 * s.one), filled(log5 * s.one)},
		shift:      filledBits(uint32(23 - s.places)),
		halfOctave: filledBits(1 << 22),
		octaves:    filledBits(0x1ff << 23),
		magnitude:  filledBits(1<<31 - 1),
	}
	for i, coefficient := range []float64{exp1, exp2, exp3, exp4, exp5} {
		c.exp[i] = filled(math.Ldexp(coefficient, -(i+1)*s.places))
	}
	for sum := range c.allowed {
		c.allowed[sum] = filled(s.allowed[sum])
	}
	return c
}

func (w *vectorWorker) update(first, size int) (change float64) {
	clear(w.change[:])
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
	for _, part := range w.change {
		change += float64(part)
	}
	return change
}

func (w *vectorWorker) updateRows(first, rows int, step *row) {
	var later *int32
	if len(w.total) > prefetchFrom && (first+2*rows)*lanes <= len(w.variable) {
		later = &w.variable[(first+rows)*lanes]
	}
	c, odds, old, empty, full := &w.zero[0], &w.odds[0][0], &w.old[0][0], &w.empty[0][0], &w.full[0][0]
	total, variable, message := &w.total[0], &w.variable[first*lanes], &w.message[first*lanes]
	w.gather(c, odds, old, total, variable, message, rows)
	w.weigh(c, odds, empty, full, &w.scratch[0][0], w.k, rows)
	w.damp(c, &step[0], old, empty, full, &w.change[0], total, later, rows)
	w.scatter(c, empty, full, &w.moves[0], total, variable, message, rows)
}
