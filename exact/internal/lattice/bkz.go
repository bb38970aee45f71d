package lattice

import (
	"context"
	"math"
)

const (
	lovasz = 0.99
	tours  = 4
)

// improve makes tours of block reduction (Schnorr and Euchner). It works on the dual basis, because the search tree
// is narrow when the last Gram-Schmidt vectors are long, that is, when the first dual vectors are short.
// It returns an estimate of the seconds that it took.
func (c *coset) improve(ctx context.Context, block, threads int) float64 {
	d := len(c.basis)
	r := reducer{coords: newFrame(c.basis).coords.dual(), basis: c.basis, dual: true}
	r.lll(ctx, 0, d, lovasz)
	search := newBlockTeam(block, threads)
	for range tours {
		for first := 0; first < d-1 && ctx.Err() == nil; first++ {
			end := min(first+block, d)
			r.lll(ctx, end-1, end, lovasz)
			if multiples := search.shortest(r.coords, first, end); multiples != nil {
				r.insert(first, multiples)
				r.lll(ctx, first, end, lovasz)
			}
		}
	}
	c.tidy()
	return 30e-9*float64(search.nodes) + 4e-9*float64(d*d*len(c.origin.at))
}

// insert makes a combination of the rows from first on the new row first, by Euclid's algorithm on its multiples.
func (r *reducer) insert(first int, multiples []float64) {
	for i := len(multiples) - 1; i > 0; i-- {
		for multiples[i] != 0 {
			times := math.Round(multiples[i-1] / multiples[i])
			if times != 0 {
				r.add(first+i, first+i-1, times)
			}
			r.swap(first + i)
			multiples[i-1], multiples[i] = multiples[i], multiples[i-1]-times*multiples[i]
		}
	}
}
