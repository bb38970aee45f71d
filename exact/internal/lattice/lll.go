package lattice

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// reducer improves a basis, or its dual, by steps that it chooses on rounded coordinates and makes on exact vectors.
type reducer struct {
	coords triangle
	basis  []*vector
	dual   bool // coords describes the dual basis
}

// shorten makes the basis short and nearly orthogonal, and moves the origin near the centre of the cube.
func (c *coset) shorten(ctx context.Context) {
	r := reducer{coords: newFrame(c.basis).coords, basis: c.basis}
	r.lll(ctx, 0, len(c.basis), 0.75)
	c.tidy()
}

// tidy shortens the vectors and centres the origin without changing the Gram-Schmidt axes.
func (c *coset) tidy() {
	f := newFrame(c.basis)
	origin, _ := f.fromCentre(c.origin)
	d := len(c.basis)
	r := reducer{coords: append(f.coords, origin), basis: append(c.basis[:d:d], c.origin)}
	for i := range r.coords {
		r.sizeReduce(i)
	}
	c.measure()
}

// add adds a multiple of row j to the later row i.
func (r *reducer) add(i, j int, times float64) {
	floats.AddScaled(r.coords[i][:j+1], times, r.coords[j][:j+1])
	if last := len(r.basis) - 1; r.dual {
		r.basis[last-j].add(-times, r.basis[last-i])
	} else {
		r.basis[i].add(times, r.basis[j])
	}
}

// swap exchanges rows i-1 and i, and turns the axes so that the coordinates stay triangular.
func (r *reducer) swap(i int) {
	rows := r.coords[i-1:]
	rows[0], rows[1] = rows[1], rows[0]
	x, y := rows[0][i-1], rows[0][i]
	scale := 1 / math.Sqrt(x*x+y*y)
	cos, sin := x*scale, y*scale
	for _, row := range rows {
		pair := row[i-1 : i+1]
		pair[0], pair[1] = cos*pair[0]+sin*pair[1], sin*pair[0]-cos*pair[1]
	}
	rows[0][i] = 0
	if r.dual {
		i = len(r.basis) - i
	}
	r.basis[i-1], r.basis[i] = r.basis[i], r.basis[i-1]
}

func (r *reducer) reduceBy(i, j int) {
	if x, unit := r.coords[i][j], r.coords[j][j]; math.Abs(x) > 0.501*unit {
		r.add(i, j, -math.RoundToEven(x/unit))
	}
}

func (r *reducer) sizeReduce(i int) {
	for j := i - 1; j >= 0; j-- {
		r.reduceBy(i, j)
	}
}

// lll is Lenstra-Lenstra-Lovász reduction of the rows below end, of which those below start are reduced already.
// Each swap shrinks a product of the diagonal by the factor delta, so it ends.
func (r *reducer) lll(ctx context.Context, start, end int, delta float64) {
	for i, steps := max(start, 1), 1; i < end; steps++ {
		if steps%4096 == 0 && ctx.Err() != nil {
			return
		}
		r.reduceBy(i, i-1)
		x, y, before := r.coords[i][i-1], r.coords[i][i], r.coords[i-1][i-1]
		if x*x+y*y < delta*before*before {
			r.swap(i)
			i = max(i-1, 1)
		} else {
			r.sizeReduce(i)
			i++
		}
	}
}
