package bp

import (
	"context"
	"math"
	"math/bits"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/hugepage"
)

// lanes is the number of constraints in a tile of the batched schedule.
const lanes = 32

// layout places the edges in memory, in the order of a sweep. Each constraint has a slot, and each run of width
// slots is a tile, which holds first all their first legs, then all their second legs, and so on.
type layout struct {
	in          *csp.Instance
	n, k, width int
	batches     []batch
	colour      []uint16 // of each constraint: its batch
	variable    []int32  // of each edge, by rank, which is its place in memory; n in the slots that pad a batch
}

// batch is a run of slots that starts a tile. Its constraints share no variable, unless it is tangled.
type batch struct {
	first, size int
	tangled     bool
}

// edge is where the first leg of a slot lies. The others follow at intervals of width.
func (l *layout) edge(slot int) int {
	lane := slot & (l.width - 1)
	return (slot-lane)*l.k + lane
}

// slots yields the first edge of each constraint.
func (l *layout) slots(yield func(edge int) bool) {
	for _, b := range l.batches {
		for slot := b.first; slot < b.first+b.size; slot++ {
			if !yield(l.edge(slot)) {
				return
			}
		}
	}
}

// edges yields each edge but the padding, with the rank of its variable.
func (l *layout) edges(yield func(edge int, rank int32) bool) {
	for e, v := range l.variable {
		if int(v) < l.n && !yield(e, v) {
			return
		}
	}
}

// legs yields each leg of the instance, as its variable and its edge. That spares a table of the variables' ranks.
func (l *layout) legs(yield func(variable int32, edge int) bool) {
	next := make([]int, len(l.batches))
	for a, c := range l.colour {
		e := l.edge(l.batches[c].first + next[c])
		next[c]++
		for i, v := range l.in.Constraint(a) {
			if !yield(v, e+i*l.width) {
				return
			}
		}
	}
}

// plainLayout keeps the instance's own order.
func plainLayout(in *csp.Instance) layout {
	return layout{in, in.N(), in.Rule().K(), 1, []batch{{0, in.M(), true}}, make([]uint16, in.M()), in.Legs()}
}

// tiledLayout makes a batch of each colour. It borrows N+1 zeros, and leaves them zero.
func tiledLayout(ctx context.Context, in *csp.Instance, zeros []int32) (layout, error) {
	colour, batches := colourConstraints(ctx, in, zeros)
	if err := ctx.Err(); err != nil {
		return layout{}, err
	}
	l, slots := layout{in: in, n: in.N(), k: in.Rule().K(), width: lanes, batches: batches, colour: colour}, 0
	for c := range batches {
		batches[c].first = slots
		slots += (batches[c].size + lanes - 1) / lanes * lanes
	}
	l.variable = hugepage.Make[int32](slots * l.k)
	for e := range l.variable {
		l.variable[e] = int32(l.n)
	}
	for v, e := range l.legs {
		l.variable[e] = v
	}
	l.rankVariables(zeros)
	return l, ctx.Err()
}

// rankVariables numbers the variables as a sweep first meets them, so that one visit to each is sequential.
func (l *layout) rankVariables(zeros []int32) {
	rank, ranked := zeros, int32(0) // one more than the rank
	rank[l.n] = int32(l.n) + 1
	for e, v := range l.variable {
		r := rank[v]
		if r == 0 {
			ranked++
			r, rank[v] = ranked, ranked
		}
		l.variable[e] = r - 1
	}
	clear(rank)
}

// colourConstraints colours greedily, 32 colours a round, so that constraints of one colour share no variable.
// Round a hub that would take a colour for each constraint, so what a poor round leaves becomes one tangled batch.
func colourConstraints(ctx context.Context, in *csp.Instance, taken []int32) (colour []uint16, batches []batch) {
	const palette = 32
	colour = make([]uint16, in.M())
	for left, poor := in.M(), false; left > 0 && ctx.Err() == nil; {
		if poor {
			return colour, append(batches, batch{size: left, tangled: true})
		}
		var sizes [palette + 1]int
		base := uint16(len(batches))
		for a, c := range colour {
			if c != base {
				continue
			}
			var used int32
			for _, v := range in.Constraint(a) {
				used |= taken[v]
			}
			free := bits.TrailingZeros32(^uint32(used))
			for _, v := range in.Constraint(a) {
				taken[v] |= 1 << free
			}
			colour[a] += uint16(free)
			sizes[free]++
		}
		for _, size := range sizes[:palette] {
			if size > 0 {
				batches = append(batches, batch{size: size})
			}
		}
		poor = left-sizes[palette] < max(2*palette, left/128) || len(batches)+palette > math.MaxUint16
		left = sizes[palette]
		clear(taken)
	}
	return colour, batches
}
