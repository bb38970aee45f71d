package lattice

import (
	"context"
	"math"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// reduceAbove is the size of entry at which the basis is shortened, while a float64 still resolves its geometry.
const reduceAbove = 1 << 18

// integerSolutions solves the constraints of an R-in-K instance over the integers. It returns nil if they have no
// integer solution. Under a symmetric rule the first variable is 0, which keeps one of each complementary pair.
func integerSolutions(ctx context.Context, in *csp.Instance) (*coset, error) {
	n, sum := in.N(), float64(in.Rule().Sums()[0])
	c := &coset{origin: &vector{at: make([]float64, n)}}
	entries := make([]float64, n*n)
	for v := range n {
		if v > 0 || !in.Rule().Symmetric() {
			entries[v*n+v] = 1
			c.basis = append(c.basis, &vector{entries[v*n:][:n], 1})
		}
	}
	for _, a := range eliminationOrder(in) {
		solvable := c.impose(in.Constraint(a), sum)
		if c.size() > reduceAbove {
			if c.measure(); c.size() > reduceAbove/4 {
				c.shorten(ctx)
			}
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case c.size() > exactBelow/csp.MaxK:
			return nil, ErrUnsuited
		case !solvable:
			return nil, nil
		}
	}
	return c, nil
}

// eliminationOrder takes constraints that bring in as few new variables as possible, but at least one. Such a
// constraint only defines that variable, so the entries stay small until the rest come at the end.
func eliminationOrder(in *csp.Instance) []int {
	incidence, seen := in.Incidence(), make([]bool, in.N())
	fresh, order := slices.Repeat([]int{in.Rule().K()}, in.M()), make([]int, 0, in.M())
	for range in.M() {
		best := -1
		for a, count := range fresh {
			if count >= 0 && (best < 0 || count > 0 && (fresh[best] == 0 || count < fresh[best])) {
				best = a
			}
		}
		fresh[best], order = -1, append(order, best)
		for _, v := range in.Constraint(best) {
			if !seen[v] {
				seen[v] = true
				for _, a := range incidence.Of(v) {
					fresh[a]--
				}
			}
		}
	}
	return order
}

// impose keeps the points whose variables add up to sum, and reports whether there are any.
func (c *coset) impose(variables []int32, sum float64) bool {
	missing := sum - c.origin.sum(variables)
	pivot := c.isolate(variables)
	if pivot == nil {
		return missing == 0
	}
	step := pivot.sum(variables)
	if !pivot.exact() {
		c.origin.size = pivot.size
	}
	if math.Mod(missing, step) != 0 {
		return false
	}
	c.origin.add(missing/step, pivot)
	c.basis = slices.DeleteFunc(c.basis, func(b *vector) bool { return b == pivot })
	return true
}

// isolate runs Euclid's algorithm on the basis until at most one vector changes the variables' sum, and returns it.
func (c *coset) isolate(variables []int32) *vector {
	type term struct {
		*vector
		step float64
	}
	var terms []term
	for _, b := range c.basis {
		if step := b.sum(variables); step != 0 {
			terms = append(terms, term{b, step})
		}
	}
	for len(terms) > 1 {
		pivot := terms[0]
		for _, t := range terms[1:] {
			if a, b := math.Abs(t.step), math.Abs(pivot.step); a < b || a == b && t.size < pivot.size {
				pivot = t
			}
		}
		for i := range terms {
			if t := &terms[i]; t.vector != pivot.vector {
				times := math.Round(t.step / pivot.step)
				t.add(-times, pivot.vector)
				t.step -= times * pivot.step
			}
		}
		terms = slices.DeleteFunc(terms, func(t term) bool { return t.step == 0 })
	}
	if len(terms) == 0 {
		return nil
	}
	return terms[0].vector
}
