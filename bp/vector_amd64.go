package bp

import (
	"math"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
)

const (
	blockRows = 32 // the stages take this many rows at a time, so that their results stay in the first cache
	seenRows  = 34 // of weighWide's scratch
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
	zero, one, floor                       row
	highOdds, lowOdds, highTotal, lowTotal row
	mantissa, shift, half, magnitude       row
	allowed                                [maxNarrow + 1]row
}

const minNarrow, maxNarrow = 3, 6

// workspace is a worker's memory. It holds no pointer, so the allocator adds no header to misalign its rows.
type workspace struct {
	product, odds, empty, full [blockRows + 5]row // the spare rows keep them from aliasing modulo 4 KiB
	constants
	step, moves row
	last        row // step, with zeros in the padding
}

// vectorWorker updates batches with the assembly kernels.
type vectorWorker struct {
	*state
	*workspace
	scratch []row
	change  [16]float32

	gather  func(c, product, odds *float32, total, variable *int32, message *float32, rows int)
	weigh   func(c, odds, empty, full, scratch *float32, k, rows int)
	damp    func(c, step, message, empty, full, change *float32, rows int)
	scatter func(c, product, fresh, moves *float32, total, variable *int32, message *float32, rows int)
}

func newWorker(s *state) worker {
	w := &vectorWorker{state: s, workspace: new(workspace)}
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
		one:       filled(1),
		floor:     filled(0x1p-100), // the weight of a value that the rule forbids
		highOdds:  filled(certain),
		lowOdds:   filled(1.0 / certain),
		highTotal: filledBits(uint32(s.limit)),
		lowTotal:  filledBits(uint32(-s.limit)),
		mantissa:  filledBits(1<<s.places - 1),
		shift:     filledBits(uint32(23 - s.places)),
		magnitude: filledBits(1<<31 - 1),
	}
	for sum := range c.allowed {
		c.allowed[sum] = filled(s.allowed[sum])
	}
	return c
}

func (w *vectorWorker) update(first, size int) (change float64) {
	clear(w.change[:])
	// Ties round up in one sweep and down in the next, or the totals would creep.
	w.half = filledBits(1<<(22-w.places) - uint32(w.sweeps%2))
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
	c, product, odds, empty, full := &w.zero[0], &w.product[0][0], &w.odds[0][0], &w.empty[0][0], &w.full[0][0]
	total, variable, message := &w.total[0], &w.variable[first*lanes], &w.message[first*lanes]
	if first+rows <= w.batches[0].size/lanes*w.k { // these edges are the first to meet their variables, in rank order
		total, variable = &w.total[first*lanes], nil
	}
	w.gather(c, product, odds, total, variable, message, rows)
	w.weigh(c, odds, empty, full, &w.scratch[0][0], w.k, rows)
	w.damp(c, &step[0], message, empty, full, &w.change[0], rows)
	w.scatter(c, product, full, &w.moves[0], total, variable, message, rows)
}
