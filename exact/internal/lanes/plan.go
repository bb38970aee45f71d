package lanes

import (
	"cmp"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// plan is an instance laid out for the kernels, its most favoured variables and constraints first. Threads share it.
type plan struct {
	kernels
	*program
	names []int32 // the variable that each pair of rows stands for
	all   window
	near  window // empty when nothing is favoured
}

// window is the first variables, to branch on, and the first constraints, to choose among them by.
type window struct {
	variables    int
	legs, around []uint32 // as the kernels read them
}

// newPlan lays out an instance. A variable's score starts from its degree and from its count in core, if there is one.
func newPlan(in *csp.Instance, kernels kernels, program *program, core []float64) *plan {
	const degreeBias, coreBias = 0.5, 1.4
	n, m, incidence := in.N(), in.M(), in.Incidence()
	bias, constraintBias := make([]float64, n), make([]float64, m)
	copy(bias, core)
	for v := range bias {
		constraints := incidence.Of(int32(v))
		bias[v] = coreBias*bias[v] + degreeBias*program.untouched*float64(len(constraints))
		for _, a := range constraints {
			constraintBias[a] += bias[v]
		}
	}
	// The kernel gives a tie to the earlier variable, so this order stands for the fraction that it cannot add.
	names, rows := descending(bias)
	constraints, places := descending(constraintBias)
	legs := make([]uint32, 0, len(in.Legs()))
	for _, a := range constraints {
		for _, v := range in.Constraint(int(a)) {
			legs = append(legs, uint32(2*int(rows[v])*kernels.words))
		}
	}
	first := func(variables, constraints int) window {
		around := make([]uint32, 0, (scoreBits+1)*variables+len(legs))
		for _, v := range names[:variables] {
			whole := uint32(min(bias[v]-bias[names[n-1]], 1<<(scoreBits-1)-1))
			for b := range scoreBits {
				around = append(around, -(whole >> b & 1))
			}
			around = append(around, 0)
			start, nearest := len(around), int32(m)
			for _, a := range incidence.Of(v) {
				nearest = min(nearest, places[a])
			}
			constraints = max(constraints, int(nearest)+1) // Kernels take no empty list.
			for _, a := range incidence.Of(v) {
				if int(places[a]) < constraints {
					around = append(around, uint32(int(places[a])*weightBits*kernels.words))
				}
			}
			around[start-1] = uint32(len(around) - start)
		}
		return window{variables, legs[:constraints*in.Rule().K()], around}
	}
	p := &plan{kernels: kernels, program: program, names: names, all: first(n, m)}
	if core != nil { // The outer half is all but never chosen.
		p.near = first(n/2, 3*m/5)
	}
	return p
}

// descending returns the indices of keys from the highest key down, and the place of each index in that order.
func descending(keys []float64) (order, places []int32) {
	order, places = make([]int32, len(keys)), make([]int32, len(keys))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int { return cmp.Compare(keys[j], keys[i]) })
	for place, i := range order {
		places[i] = int32(place)
	}
	return order, places
}

// root is the node in which all is open, but for the variable that symmetry lets us fix.
func (p *plan) root() slab {
	rows := make([]uint64, 2*len(p.names))
	for high := 1; high < len(rows); high += 2 {
		rows[high] = 1
	}
	if p.rule.Symmetric() {
		rows[0] = 1
	}
	return slab{rows, 1}
}

// assignment reads a lane of a block in which every variable is set.
func (p *plan) assignment(block []uint64, lane int) csp.Assignment {
	x := make(csp.Assignment, len(p.names))
	for i, v := range p.names {
		x[v] = (block[2*i*p.words+lane/64]>>(lane%64)&1 == 1) != p.flipped
	}
	return x
}
