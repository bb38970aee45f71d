package quantum

import (
	"context"
	"math"
	"math/bits"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
)

const (
	chunkStates     = 1 << 10 // a chunk of each vector stays in the first-level cache
	chunksPerThread = 16      // fewer do not repay starting a thread
	shortRun        = 16      // neighbours in shorter runs do not repay a call
)

// hamiltonian is H(s) without a matrix. A state's number has one bit a variable. In the even sector the last variable
// is false, and flipping it leads to the complement of the other bits.
type hamiltonian struct {
	n        int
	even     bool
	violated []uint16 // by state
	kind     kernel.Kind
	threads  int
	partial  []float64 // by chunk
}

func newHamiltonian(ctx context.Context, in *csp.Instance, threads int) (*hamiltonian, error) {
	h := &hamiltonian{n: in.N(), even: in.Rule().Symmetric(), kind: kernel.Best()}
	states := 1 << in.N()
	if h.even {
		states /= 2
	}
	h.violated, h.partial = make([]uint16, states), make([]float64, max(1, states/chunkStates))
	h.threads = max(1, min(threads, len(h.partial)/chunksPerThread))
	members, forbidden := make([]uint64, in.M()), ^in.Rule().Mask()
	for a := range members {
		for _, v := range in.Constraint(a) {
			members[a] |= 1 << v
		}
	}
	h.sum(func(from, to int) float64 {
		if ctx.Err() != nil {
			return 0
		}
		for state := from; state < to; state++ {
			var count uint64
			for _, mask := range members {
				count += forbidden >> (bits.OnesCount64(uint64(state)&mask) & 63) & 1
			}
			h.violated[state] = uint16(count)
		}
		return 0
	})
	return h, ctx.Err()
}

// sum runs a function on each chunk of states, and adds its results in an order that the threads do not affect.
func (h *hamiltonian) sum(run func(from, to int) float64) float64 {
	chunks, threads := len(h.partial), h.threads
	size := len(h.violated) / chunks
	work := func(thread int) {
		for chunk := thread * chunks / threads; chunk < (thread+1)*chunks/threads; chunk++ {
			h.partial[chunk] = run(chunk*size, (chunk+1)*size)
		}
	}
	var group sync.WaitGroup
	for thread := 1; thread < threads; thread++ {
		group.Go(func() { work(thread) })
	}
	work(0)
	group.Wait()
	return floats.Sum(h.partial)
}

// multiply sets y to a·H(s)·x + b·y, and returns the product of x with the result.
func (h *hamiltonian) multiply(s, a float64, x []float64, b float64, y []float64) float64 {
	weights := [3]float64{-a * (1 - s), a * s, b}
	return h.sum(func(from, to int) float64 { return h.multiplyChunk(y, x, from, to, &weights) })
}

// initialLevels is the spectrum of the field alone. An excitation of one spin is odd, so the even sector needs two.
func (h *hamiltonian) initialLevels() Levels {
	ground := -float64(h.n)
	if h.even {
		return Levels{0, ground, ground + 4}
	}
	return Levels{0, ground, ground + 2}
}

// finalLevels is the two lowest distinct numbers of violated constraints, and how many states have the lowest.
func (h *hamiltonian) finalLevels() (levels Levels, ties int64) {
	least, next := math.MaxInt, math.MaxInt
	for _, count := range h.violated {
		switch count := int(count); {
		case count < least:
			least, next, ties = count, least, 1
		case count == least:
			ties++
		case count < next:
			next = count
		}
	}
	return Levels{1, float64(least), float64(next)}, ties
}

// multiplyPortable sets each y[i] of a chunk to the weighted sum of three terms: the total of x over the states one
// flip away, violated[i]·x[i], and the old y[i]. It returns the chunk's part of the product of x and y.
func multiplyPortable(y, x []float64, violated []uint16, from, to int, weights *[3]float64, mirrored bool) float64 {
	own, result := x[from:to], y[from:to]
	field, cost, kept := weights[0], weights[1], weights[2]
	for i, count := range violated[from:to] {
		var flips float64
		for bit := 1; bit < min(len(own), shortRun); bit *= 2 {
			flips += own[i^bit]
		}
		if mirrored {
			flips += x[len(x)-1-from-i]
		}
		result[i] = field*flips + cost*float64(count)*own[i] + kept*result[i]
	}
	for bit := shortRun; bit < len(x); bit *= 2 {
		for run, at := min(bit, len(own)), from; at < to; at += run {
			floats.AddScaled(y[at:at+run], field, x[at^bit:][:run])
		}
	}
	return floats.Dot(own, result)
}
