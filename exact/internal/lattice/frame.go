package lattice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// triangle is a lower triangular matrix: row i holds the coordinates of basis vector i along orthonormal axes.
type triangle [][]float64

func newMatrix(rows, columns int) [][]float64 {
	entries, matrix := make([]float64, rows*columns), make([][]float64, rows)
	for i := range matrix {
		matrix[i] = entries[i*columns:][:columns:columns]
	}
	return matrix
}

// frame is the Gram-Schmidt decomposition of a basis.
type frame struct {
	axes   [][]float64
	coords triangle
}

func newFrame(basis []*vector) frame {
	f := frame{make([][]float64, 0, len(basis)), newMatrix(len(basis), len(basis))}
	for i, b := range basis {
		axis := slices.Clone(b.at)
		f.split(axis, f.coords[i])
		f.coords[i][i] = math.Sqrt(floats.Dot(axis, axis))
		floats.Scale(1/f.coords[i][i], axis)
		f.axes = append(f.axes, axis)
	}
	return f
}

// split moves the part of a point that lies along the axes into coords, and leaves the rest.
func (f frame) split(point, coords []float64) {
	for j, axis := range f.axes {
		coords[j] = floats.Dot(point, axis)
		floats.AddScaled(point, -coords[j], axis)
	}
}

// fromCentre splits the way from the centre of the unit cube to a point.
func (f frame) fromCentre(point *vector) (coords, rest []float64) {
	coords, rest = make([]float64, len(f.axes)), slices.Clone(point.at)
	floats.AddConst(-0.5, rest)
	f.split(rest, coords)
	return coords, rest
}

// dual gives the coordinates of the dual basis, last vector first: the inverse, transposed and reversed.
func (t triangle) dual() triangle {
	d := len(t)
	inverse, dual := newMatrix(d, d), newMatrix(d, d)
	for i, row := range t {
		inverse[i][i] = 1 / row[i]
		for j := range i {
			floats.AddScaled(inverse[i][:j+1], -row[j]/row[i], inverse[j][:j+1])
		}
		for j := range i + 1 {
			dual[d-1-j][d-1-i] = inverse[i][j]
		}
	}
	return dual
}

// condition bounds the factor by which the basis can magnify a rounding error: the multiple of a basis vector in a
// point of length 1 is at most the length of its dual vector.
func (t triangle) condition() float64 {
	sum := 0.0
	for i, dual := range t.dual() {
		sum += floats.Norm(dual, 2) * floats.Norm(t[len(t)-1-i], 2)
	}
	return sum
}
