// Package linalg solves sparse linear systems modulo a small prime. Call [NewPlan], then [Plan.Solve].
//
// Peeling expresses most unknowns through the others, the seeds, without any fill-in. The equations that it leaves
// over form a dense system in the seeds, which is eliminated on packed digits by the method of four Russians.
package linalg

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// MaxBytes limits the memory of one elimination.
const MaxBytes = 2 << 30

// ErrTooLarge says that elimination would need more than [MaxBytes].
var ErrTooLarge = errors.New("elimination would need more than 2 GiB of memory")

// System lists the unknowns that each equation sums. Every coefficient is one.
type System struct {
	Unknowns, Equations int
	Terms               func(equation int32) []int32 // distinct unknowns
	Occurrences         func(unknown int32) []int32  // the equations whose terms include it
}

// Plan is the sparse part of an elimination, which is the same for every prime.
type Plan struct {
	system    System
	terms     int     // in all equations
	pivots    []pivot // an equation and the unknown that it gives, in an order in which they can be computed
	seeds     []int32 // the other unknowns
	leftovers []int32 // the other equations, shuffled so that any part of them is a fair sample
}

// NewPlan peels a system in linear time. Its only error is [ErrTooLarge].
func NewPlan(system System) (*Plan, error) {
	if system.Unknowns > MaxBytes/(2*blockBytes) {
		return nil, ErrTooLarge
	}
	// Peeling along the longer side leaves the smaller dense system, and that is at least square in what is set aside.
	matrix := pattern{system.Equations, system.Unknowns, system.Terms, system.Occurrences}
	wide := system.Equations < system.Unknowns
	if wide {
		matrix = matrix.transposed()
	}
	pivots, ok := matrix.peel(int(math.Sqrt(8 * MaxBytes)))
	if !ok {
		return nil, ErrTooLarge
	}
	if wide {
		slices.Reverse(pivots)
	}
	used, given := make([]bool, system.Equations), make([]bool, system.Unknowns)
	for i, p := range pivots {
		if wide {
			pivots[i] = pivot{p.column, p.row}
		}
		used[pivots[i].row], given[pivots[i].column] = true, true
	}
	plan := &Plan{system: system, pivots: pivots, seeds: unmarked(given), leftovers: unmarked(used)}
	for equation := range int32(system.Equations) {
		plan.terms += len(system.Terms(equation))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(plan.leftovers), func(i, j int) {
		plan.leftovers[i], plan.leftovers[j] = plan.leftovers[j], plan.leftovers[i]
	})
	return plan, nil
}

func unmarked(marks []bool) (indices []int32) {
	for i, marked := range marks {
		if !marked {
			indices = append(indices, int32(i))
		}
	}
	return indices
}

// spareRows is how many more equations than columns a dense system takes, so that it most likely has full rank.
const spareRows = 64

// shape is the size of the first and largest dense system. Its last column is for the constants.
func (p *Plan) shape(f Field) (rows, tiles int) {
	return min(len(p.leftovers), len(p.seeds)+spareRows), len(p.seeds)/f.blockLanes() + 1
}

// fewRows reports whether the first dense system is cheaper to fill by rows, which must then be transposed.
func (p *Plan) fewRows(rows int) bool { return rows < len(p.seeds)/4 && rows < p.terms/32 }

// affordableWorkers is the number of threads whose scratch memory fits beside the dense system.
func (p *Plan) affordableWorkers(f Field) int {
	rows, tiles := p.shape(f)
	return (MaxBytes/blockBytes - rows*tiles) / (p.system.Unknowns + 2*len(p.seeds) + 8*256)
}

// Seconds estimates what Solve costs on one thread. It is infinite when Solve would return [ErrTooLarge].
func (p *Plan) Seconds(f Field) float64 {
	if p.affordableWorkers(f) < 1 {
		return math.Inf(1)
	}
	const perDigit, perTable, cacheBytes = 4e-9, 40e-6, 4 << 20
	perTerm, perRow := 20e-9, 30e-9
	if p.system.Unknowns*blockBytes > cacheBytes {
		perTerm = 100e-9
	}
	if f.prime == 2 {
		perRow = 20e-9
	}
	r, t := p.shape(f)
	rows, tiles := float64(r), float64(t)
	rankTiles := math.Min(rows/float64(f.blockLanes()), tiles)
	filling := (tiles + 1) * float64(p.terms) * perTerm
	if p.fewRows(r) {
		filling = (rankTiles+2)*float64(p.terms)*perTerm + rows*float64(len(p.seeds))*perDigit
	}
	panels := rankTiles*blockWords + 1
	return filling + panels*(rows*(tiles/2-rankTiles/6+1)*perRow+(tiles-rankTiles/2+1)*perTable)
}
