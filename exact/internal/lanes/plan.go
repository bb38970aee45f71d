package lanes

import (
	"cmp"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// plan is an instance laid out for the kernels. It is not changed once made, so threads share it.
type plan struct {
	kernels
	*program
	names  []int32     // the variable that each pair of rows stands for, the most favoured first
	legs   [2][]uint32 // the constraints' rows, forwards and backwards
	around []uint32    // as the branch kernel reads it
}

// newPlan lays out an instance, adding favour[v] to the score of variable v. A nil favour adds nothing.
func newPlan(in *csp.Instance, kernels kernels, program *program, favour []float64) *plan {
	p := &plan{kernels: kernels, program: program, names: make([]int32, in.N())}
	incidence, bias := in.Incidence(), make([]float64, in.N())
	copy(bias, favour)
	for v := range int32(in.N()) {
		p.names[v] = v
		bias[v] += 0.5 * program.untouched * float64(len(incidence.Of(v)))
	}
	// The kernel gives a tie to the earlier variable, so this order stands for the fraction that it cannot add.
	slices.SortFunc(p.names, func(u, v int32) int { return cmp.Compare(bias[v], bias[u]) })
	least, rows := bias[p.names[in.N()-1]], make([]uint32, in.N())
	p.around = make([]uint32, 0, (scoreBits+1)*in.N()+len(in.Legs()))
	for i, v := range p.names {
		rows[v] = uint32(2 * i * p.words)
		whole := uint32(min(bias[v]-least, 1<<(scoreBits-1)-1))
		for b := range scoreBits {
			p.around = append(p.around, -(whole >> b & 1))
		}
		p.around = append(p.around, uint32(len(incidence.Of(v))))
		for _, a := range incidence.Of(v) {
			p.around = append(p.around, uint32(int(a)*weightBits*p.words))
		}
	}
	p.legs[0] = make([]uint32, len(in.Legs()))
	for i, v := range in.Legs() {
		p.legs[0][i] = rows[v]
	}
	p.legs[1] = slices.Clone(p.legs[0])
	slices.Reverse(p.legs[1])
	return p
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
