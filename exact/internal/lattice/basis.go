package lattice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// exactBelow is far under 2^53, up to which a float64 holds every integer.
const exactBelow = 1 << 48

// vector is an integer vector, kept in floats for their vector instructions.
type vector struct {
	at   []float64
	size float64 // an upper bound on the entries; +Inf for good once one of them may have been rounded
}

// add adds an integer multiple of another vector.
func (v *vector) add(times float64, other *vector) {
	if v.size+math.Abs(times)*other.size > exactBelow {
		v.measure()
		other.measure()
	}
	floats.AddScaled(v.at, times, other.at)
	if v.size += math.Abs(times) * other.size; !v.exact() {
		v.size = math.Inf(1)
	}
}

func (v *vector) exact() bool { return v.size <= exactBelow }

// measure tightens the bound on the entries.
func (v *vector) measure() {
	if !v.exact() {
		return
	}
	v.size = 0
	for _, entry := range v.at {
		if size := math.Abs(entry); size > v.size {
			v.size = size
		}
	}
}

func (v *vector) sum(variables []int32) float64 {
	sum := 0.0
	for _, i := range variables {
		sum += v.at[i]
	}
	return sum
}

func (v *vector) clone() *vector { return &vector{slices.Clone(v.at), v.size} }

// coset is every integer solution of some equations: the origin plus integer multiples of the basis vectors.
// Only exact, invertible steps change it, so rounding elsewhere can cost time but never a solution.
type coset struct {
	origin *vector
	basis  []*vector
}

func (c *coset) clone() *coset {
	basis := make([]*vector, len(c.basis))
	for i, b := range c.basis {
		basis[i] = b.clone()
	}
	return &coset{c.origin.clone(), basis}
}

// size bounds every entry. It is +Inf when the coset is no longer exact.
func (c *coset) size() float64 {
	size := c.origin.size
	for _, b := range c.basis {
		size = max(size, b.size)
	}
	return size
}

func (c *coset) measure() {
	c.origin.measure()
	for _, b := range c.basis {
		b.measure()
	}
}
