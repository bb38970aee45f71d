package lattice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/quietplant/quietplant/internal/kernel"
)

// These limits keep the error of a float64 coordinate far below that of the float32 vectors.
const (
	maxCondition     = 1e6
	maxMagnifiedSize = 1e11 // the condition times the largest entry
)

// tree is the search over the multiples of the basis vectors, last vector first.
//
// Measured from the centre of the unit cube, a solution v has all entries ±1/2. The multiples chosen so far fix w,
// the projection of v away from the remaining basis vectors. Every u that is orthogonal to those vectors has
//
//	u·w = u·v ≤ |u|₁/2.
//
// A node is cut only on a witness u that breaks this by more than rounding can explain, so no solution is ever cut.
// A witness exists whenever the node's affine space misses the cube.
type tree struct {
	*coset
	kernels
	columns [][]float64 // columns[i][j] is basis vector j along axis i
	offsets []float64   // the origin along each axis
	axes    []float32   // one after another, each padded with zeros to the width
	width   int
	root    node
	radius  float64   // a little more than |v|
	bounds  []float64 // on |w|² at each level
	epsilon float64   // bounds the relative rounding error of a float32 sum over the entries or over the axes
}

// node is a choice of the multiples from level up.
type node struct {
	level     int
	multiples []float64
	vectors   []float32 // w, then a point p of the affine space that is near the cube, then the best u so far
	square    float64   // |w|²
	drift     float64   // bounds the length of the part of u that rounding has left along the remaining axes
}

func (n node) clone() node {
	n.multiples, n.vectors = slices.Clone(n.multiples), slices.Clone(n.vectors)
	return n
}

// newTree returns nil when the basis is too skewed for its rounding errors to be bounded.
func newTree(c *coset, kind kernel.Kind) *tree {
	f := newFrame(c.basis)
	n, d := len(c.origin.at), len(c.basis)
	condition := f.coords.condition()
	if sound := condition < maxCondition && condition*c.size() < maxMagnifiedSize; !sound {
		return nil
	}
	offsets, rest := f.fromCentre(c.origin)
	width := (n + stride - 1) / stride * stride
	t := &tree{
		coset: c, kernels: kernelsFor(kind), columns: newMatrix(d, d), offsets: offsets,
		axes: make([]float32, d*width), width: width,
		root:   node{level: d, multiples: make([]float64, d), vectors: make([]float32, 3*width)},
		radius: math.Sqrt(float64(n))/2 + 1e-3, epsilon: 0x1p-23 * float64(width/8+d+16),
	}
	t.bounds = slices.Repeat([]float64{t.radius * t.radius}, d)
	t.root.square = floats.Dot(rest, rest)
	narrow(t.root.vectors, rest)
	narrow(t.root.vectors[width:], rest)
	for i, axis := range f.axes {
		narrow(t.axis(i), axis)
		for j := range i + 1 {
			t.columns[j][i] = f.coords[i][j]
		}
	}
	return t
}

// likely is the part of the tree where |w|² stays under its mean for a random solution, plus so many deviations. It
// may lack the solution, but it holds a larger share of the chance than of the work.
func (t *tree) likely(deviations float64) *tree {
	part := *t
	part.bounds = slices.Clone(t.bounds)
	d, free := float64(len(t.basis)), t.radius*t.radius-t.root.square
	for level, bound := range t.bounds {
		fixed := 1 - float64(level)/d // the mean of a Beta law
		part.bounds[level] = min(bound, t.root.square+free*(fixed+deviations*math.Sqrt(2*fixed*(1-fixed)/d)))
	}
	return &part
}

func (t *tree) axis(i int) []float32 { return t.axes[i*t.width:][:t.width] }

func narrow(to []float32, from []float64) {
	for i, entry := range from {
		to[i] = float32(entry)
	}
}
