package lattice

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
)

// The search for a witness is a relaxed Douglas-Rachford iteration between the affine space and a slightly shrunken
// cube. These settings affect only its speed; they gave the least work on 2-in-4, 3-in-6 and 1-in-5.
const (
	maxIterations = 8
	shrunkenSide  = 0.375
	pointStep     = 1.5
	witnessStep   = 1.2
	witnessLean   = 0.4 // how far a child's first witness leans along the axis that the child moved on
	nearEnough    = 0.1 // a squared distance from the cube at which a witness is not worth looking for
)

// walker is one thread's place in the tree.
type walker struct {
	*tree
	ctx               context.Context
	path              []node
	residue, gradient []float32
	steps             steps
	floor             int // the level at which nodes go to reach
	reach             func(node)
	nodes, work       int // work counts the vectors read
	stopped           bool
}

func (t *tree) newWalker(ctx context.Context) *walker {
	w := &walker{tree: t, ctx: ctx, residue: make([]float32, t.width), gradient: make([]float32, t.width)}
	multiples := make([]float64, len(t.basis))
	for level := range t.basis {
		w.path = append(w.path, node{level: level, multiples: multiples, vectors: make([]float32, 3*t.width)})
	}
	return w
}

// walk lends reach each surviving node at the floor level under from. It returns early when the context ends.
func (w *walker) walk(from node, floor int, reach func(node)) {
	w.floor, w.reach = floor, reach
	if from.level > 0 {
		copy(w.path[0].multiples, from.multiples)
	}
	w.descend(&from)
}

func (w *walker) descend(parent *node) {
	if w.nodes++; w.nodes%256 == 0 {
		w.stopped = w.ctx.Err() != nil
	}
	if parent.level == w.floor {
		w.reach(*parent)
		return
	}
	level := parent.level - 1
	child, axis, column := &w.path[level], w.axis(level), w.columns[level]
	unit, offset := column[level], w.offsets[level]+floats.Dot(column[level+1:], parent.multiples[level+1:])
	// The children lie on a line. They are tried outwards, both ways from the parent's point.
	start := dot(axis, parent.vectors[w.width:])
	above := math.Ceil((start - offset) / unit)
	for _, direction := range [2]float64{1, -1} {
		for multiple := above + min(direction, 0); !w.stopped; multiple += direction {
			along := offset + multiple*unit
			if child.square = parent.square + along*along; child.square > w.bounds[level] {
				if along*direction >= 0 {
					break
				}
				continue
			}
			move := float32(along - start)
			child.drift, child.multiples[level] = parent.drift, multiple
			w.steps = steps{float32(along), move, witnessLean * move, 0, shrunkenSide}
			refuted, size := w.refute(child, parent.vectors, axis)
			if !refuted {
				w.descend(child)
			} else if dot(axis, child.vectors[2*w.width:])*direction > w.epsilon*size {
				break // the same witness refutes all children beyond
			}
		}
	}
}

// refute sets a node's vectors from its parent's, and looks for a witness against it. The size is the witness's |u|₁.
func (w *walker) refute(n *node, from, direction []float32) (refuted bool, size float64) {
	for iteration := 0; ; iteration++ {
		product, norm, excess, square := w.advance(n.vectors, from, direction, w.residue, &w.steps)
		w.work += 8
		size = float64(norm)
		n.drift += 0x1p-22 * (size + w.radius)
		if float64(product) > size/2+2*w.radius*(w.epsilon*size+n.drift) {
			return true, size
		}
		if iteration == maxIterations || excess < nearEnough {
			return false, size
		}
		w.project(w.gradient, w.residue, w.axes[:n.level*w.width])
		w.work += n.level
		n.drift += w.epsilon * math.Sqrt(float64(n.level+1)*float64(square))
		from, direction = n.vectors, w.gradient
		w.steps = steps{0, -pointStep, -witnessStep, witnessStep, shrunkenSide}
	}
}

// dot is the inner product of x with the start of y.
func dot(x, y []float32) float64 { return gonum.Implementation{}.Dsdot(len(x), x, 1, y, 1) }
