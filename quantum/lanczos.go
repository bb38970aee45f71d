package quantum

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	lapack "gonum.org/v1/gonum/lapack/gonum"
)

const (
	maxIterations = 20_000
	// Two close levels pass for one until the residual is below their distance, so the ground state's must be tiny.
	groundResidual = 1e-9
	// This bounds the excited level's error, as a share of the gap. The usual error is about its square.
	excitedResidual = 1e-4
	// Rounding breeds copies of a converged level. On its way down, a copy's weight in the starting vector times its
	// distance from the original stays at the size of rounding, while a true level has a weight near 2^(−N/2).
	ghostWeight = 1e-14
)

// lanczos finds the two lowest levels by the three-term recurrence, which keeps two vectors only. For s < 1 the ground
// state is simple (Perron-Frobenius), so the first excited level is the next distinct one.
type lanczos struct {
	h                 *hamiltonian
	current, previous []float64
}

func newLanczos(h *hamiltonian) *lanczos {
	return &lanczos{h, make([]float64, len(h.violated)), make([]float64, len(h.violated))}
}

// start draws a fresh vector and returns its norm. A vector from a nearby s would converge sooner, but could lack
// a level of another symmetry that has crossed in between.
func (l *lanczos) start(s float64) float64 {
	return math.Sqrt(l.h.sum(func(from, to int) float64 {
		rng, x := rand.NewPCG(math.Float64bits(s), uint64(from)), l.current[from:to]
		for i := range x {
			x[i] = float64(int64(rng.Uint64())) / (1 << 63)
		}
		clear(l.previous[from:to])
		return floats.Dot(x, x)
	}))
}

func (l *lanczos) levels(ctx context.Context, s float64) (Levels, error) {
	var t tridiagonal
	norm, previousNorm := l.start(s), 1.0
	for nextCheck := 24; len(t.diagonal) < maxIterations; {
		if err := ctx.Err(); err != nil {
			return Levels{}, err
		}
		x, y := l.current, l.previous // they keep their norms, which saves a pass
		alpha := l.h.multiply(s, 1/norm, x, -norm/previousNorm, y) / norm
		beta := math.Sqrt(l.h.sum(func(from, to int) float64 {
			floats.AddScaled(y[from:to], -alpha/norm, x[from:to])
			return floats.Dot(y[from:to], y[from:to])
		}))
		l.current, l.previous, norm, previousNorm = y, x, beta, norm
		t.diagonal, t.beside = append(t.diagonal, alpha), append(t.beside, beta)
		if size := len(t.diagonal); size >= nextCheck || beta < groundResidual {
			if ground, excited, converged := t.lowestTwo(); converged {
				return Levels{s, ground, excited}, nil
			}
			// A check takes about size² operations, and should cost less than the steps between two of them.
			nextCheck = size + 2 + min(size/4, 16*size*size/len(x))
		}
	}
	return Levels{}, fmt.Errorf("the levels at s = %g did not converge in %d steps", s, maxIterations)
}

// tridiagonal is H in the Lanczos basis. The last entry of beside couples it to the next vector.
type tridiagonal struct {
	diagonal, beside []float64
	groundConverged  bool // remembered, as a copy that closes in blurs the ground state's residual again
}

func (t *tridiagonal) lowestTwo() (ground, excited float64, converged bool) {
	values := slices.Clone(t.diagonal)
	if !(lapack.Implementation{}).Dsterf(len(values), values, slices.Clone(t.beside)) {
		return 0, 0, false
	}
	ground = values[0]
	if !t.groundConverged {
		if _, residual := t.ritz(ground); !(residual < groundResidual) {
			return 0, 0, false
		}
		t.groundConverged = true
	}
	scale := max(1, -ground, values[len(values)-1])
	for _, value := range values[1:] {
		if value-ground < groundResidual {
			continue
		}
		if weight, residual := t.ritz(value); !(weight*(value-ground) < ghostWeight*scale) {
			return ground, value, residual < excitedResidual*min(1, value-ground)
		}
	}
	return 0, 0, false
}

// ritz finds an eigenvalue's vector by inverse iteration. It returns the overlap with the starting vector, and the
// residual, which bounds the distance to a level of H. Both are NaN if the iteration fails.
func (t *tridiagonal) ritz(value float64) (weight, residual float64) {
	n := len(t.diagonal)
	vector := make([]float64, n)
	for i := range vector {
		vector[i] = 1 / float64(i+1)
	}
	for range 3 {
		shifted := slices.Clone(t.diagonal)
		floats.AddConst(1e-13-value, shifted) // just off the eigenvalue, where the matrix is singular
		if !(lapack.Implementation{}).Dgtsv(n, 1, slices.Clone(t.beside), shifted, slices.Clone(t.beside), vector, 1) {
			return math.NaN(), math.NaN()
		}
		floats.Scale(1/floats.Norm(vector, 2), vector)
	}
	return math.Abs(vector[0]), t.beside[n-1] * math.Abs(vector[n-1])
}
