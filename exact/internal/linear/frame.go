package linear

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/linalg"
)

// frame gives the space coordinates: a point is the origin plus the basis vectors of the free variables that are true.
type frame struct {
	in     *csp.Instance
	field  linalg.Field
	origin linalg.Vector
	basis  []linalg.Vector
	free   []int   // basis[j] is one at free[j], where the origin and the other basis vectors are zero
	depth  []uint8 // by variable: how many free variables, from the first on, decide it
}

// reordered returns a frame of the same space whose free variables complete constraints early. Under a symmetric
// rule it spans only the half in which one variable is false.
func (fr *frame) reordered(rng *rand.Rand) *frame {
	f := fr.field
	next := &frame{in: fr.in, field: f, origin: slices.Clone(fr.origin), depth: make([]uint8, fr.in.N())}
	for _, vector := range fr.basis {
		next.basis = append(next.basis, slices.Clone(vector))
	}
	halve := fr.in.Rule().Symmetric()
	for j := 0; j < len(next.basis); {
		v := next.mostConstrained(j, rng)
		next.pivot(j, v)
		if halve {
			next.basis, halve = next.basis[1:], false
			clear(next.depth)
			continue
		}
		next.free = append(next.free, v)
		j++
	}
	return next
}

// mostConstrained marks the variables that the first j free ones leave open, and picks the one whose constraints
// are nearest to completion, with a little noise.
func (fr *frame) mostConstrained(j int, rng *rand.Rand) (best int) {
	support := fr.field.NewVector(fr.in.N())
	for _, vector := range fr.basis[j:] {
		for w, word := range vector {
			support[w] |= word
		}
	}
	for v := range fr.depth {
		if fr.field.Get(support, v) != 0 {
			fr.depth[v] = uint8(j + 1)
		}
	}
	scores := make([]float64, fr.in.N())
	for a := range fr.in.M() {
		open := 0
		for _, v := range fr.in.Constraint(a) {
			if int(fr.depth[v]) > j {
				open++
			}
		}
		weight := 1 / float64(uint64(1)<<(3*open/2))
		for _, v := range fr.in.Constraint(a) {
			scores[v] += weight
		}
	}
	highest := math.Inf(-1)
	for v, score := range scores {
		if score *= 1 + rng.Float64()/4; int(fr.depth[v]) > j && score > highest {
			best, highest = v, score
		}
	}
	return best
}

// pivot makes v the free variable of basis vector j.
func (fr *frame) pivot(j, v int) {
	f := fr.field
	i := j + slices.IndexFunc(fr.basis[j:], func(vector linalg.Vector) bool { return f.Get(vector, v) != 0 })
	fr.basis[i], fr.basis[j] = fr.basis[j], fr.basis[i]
	f.Normalize(fr.basis[j], v)
	f.Cancel(fr.origin, fr.basis[j], v)
	for other, vector := range fr.basis {
		if other != j {
			f.Cancel(vector, fr.basis[j], v)
		}
	}
}

// project copies the listed variables' digits, with a zero for each negative entry.
func (fr *frame) project(vector linalg.Vector, variables []int32) linalg.Vector {
	projection := fr.field.NewVector(len(variables))
	for i, v := range variables {
		if v >= 0 {
			fr.field.Put(projection, i, fr.field.Get(vector, int(v)))
		}
	}
	return projection
}
