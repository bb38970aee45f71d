package format

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/quietplant/quietplant/csp"
)

// penalty is the energy of one constraint, over its slots counted from 0. As a QUBO it is the square of the linear
// encoding's equation, plus 2·y[j+1]·(1−y[j]) for each of its inequalities. That is 0 exactly at the encoding's
// solutions, and at least 1 elsewhere. As an Ising model it is doubled, which keeps every coefficient an integer.
// The K real slots are alike, and all their couplings are equal.
type penalty struct {
	offset   int
	field    []int
	coupling [][]int // symmetric
}

func newPenalty(e encoding, ising bool) penalty {
	weights, bound := e.rows[0].weights, int(e.rows[0].bound)
	p := penalty{bound * bound, make([]int, len(weights)), make([][]int, len(weights))}
	for i, weight := range weights {
		w := int(weight)
		p.field[i], p.coupling[i] = w*w-2*bound*w, make([]int, len(weights))
		for j, other := range weights {
			if i != j {
				p.coupling[i][j] = 2 * w * int(other)
			}
		}
	}
	for _, r := range e.rows[1:] {
		y, next := r.literals[0]-1, r.literals[1]-1
		p.field[next] += 2
		p.coupling[y][next] -= 2
		p.coupling[next][y] -= 2
	}
	if ising {
		p.toSpins()
	}
	return p
}

// toSpins puts x = (1+s)/2 into twice the energy.
func (p *penalty) toSpins() {
	p.offset *= 2
	for i, couplings := range p.coupling {
		p.offset += p.field[i]
		for j := range couplings {
			couplings[j] /= 2
			p.field[i] += couplings[j]
			if j > i {
				p.offset += couplings[j]
			}
		}
	}
}

// Offset is the constant in the energy of the QUBO or Ising model. With it, as in BQM, a solution has energy 0.
// COO has no place for it, so there a solution has the energy −Offset.
func Offset(in *csp.Instance, ising bool) int {
	return in.M() * newPenalty(linearEncoding(in.Rule()), ising).offset
}

// model is the sum of the penalties of all constraints. Its variables are counted from 0.
type model struct {
	*job
	penalty
	graph func() *graph
}

// fetchAhead is how many variables' constraints are fetched from memory together.
const fetchAhead = 128

type graph struct {
	csp.Incidence
	// distinct is 1 more than the number of a variable's later neighbours, once they are known to be all different.
	distinct []atomic.Int32
}

func (j *job) model() *model {
	build := func() *graph { return &graph{j.in.Incidence(), make([]atomic.Int32, j.n)} }
	return &model{j, newPenalty(j.encoding, j.Ising), sync.OnceValue(build)}
}

func (m *model) vartype() string {
	if m.Ising {
		return "SPIN"
	}
	return "BINARY"
}

// constant is what the energy needs added to be 0 at a solution.
func (m *model) constant() int { return m.m * m.offset }

func (m *model) fieldOf(v int) int {
	if v < m.n {
		return len(m.graph().Of(int32(v))) * m.field[0]
	}
	return m.field[m.rule.K()+(v-m.n)%m.auxiliary]
}

// term is a variable's coupling to a later one.
type term struct{ other, weight int }

// couplings walks the variables in a range, with the couplings of each to later ones, in order. A pair that shares
// several constraints appears once, as not every reader adds up repeated entries. Unless named, terms may lack the
// other variable, which saves looking it up again.
func (m *model) couplings(from, to int, named bool, visit func(v int, terms []term)) {
	var terms []term
	var others []int32
	g := m.graph()
	for v := from; v < min(to, m.n); v++ {
		if terms = terms[:0]; !named && g.distinct[v].Load() > 0 {
			for range g.distinct[v].Load() - 1 {
				terms = append(terms, term{weight: m.coupling[0][1]})
			}
		} else {
			if named && (v-from)%fetchAhead == 0 {
				m.fetch(g, v, min(v+fetchAhead, to, m.n))
			}
			others = m.laterNeighbours(g, others, int32(v))
			if terms = m.appendMerged(terms, others); len(terms) == len(others) {
				g.distinct[v].Store(int32(1 + len(terms)))
			}
		}
		if m.auxiliary > 0 {
			for _, a := range g.Of(int32(v)) {
				terms = m.appendAuxiliary(terms, int(a), 0)
			}
		}
		visit(v, terms)
	}
	for v := max(from, m.n); v < to; v++ {
		terms = m.appendAuxiliary(terms[:0], (v-m.n)/m.auxiliary, m.rule.K()+(v-m.n)%m.auxiliary)
		visit(v, terms)
	}
}

// fetch brings the constraints of some variables into the cache. In a loop this simple their misses overlap.
// The result only keeps the loads from being optimised away.
//
//go:noinline
func (m *model) fetch(g *graph, from, to int) (sum int32) {
	k, legs := m.rule.K(), m.in.Legs()
	for v := from; v < to; v++ {
		for _, a := range g.Of(int32(v)) {
			sum += legs[int(a)*k]
		}
	}
	return sum
}

// laterNeighbours lists in order the variables after v, once for each constraint that they share with it.
func (m *model) laterNeighbours(g *graph, scratch []int32, v int32) []int32 {
	constraints, count := g.Of(v), 0
	scratch = slices.Grow(scratch[:0], len(constraints)*m.rule.K())
	scratch = scratch[:cap(scratch)]
	for _, a := range constraints {
		for _, other := range m.in.Constraint(int(a)) {
			scratch[count] = other
			count += int(uint32(v-other) >> 31) // other > v, without a branch that cannot be predicted
		}
	}
	slices.Sort(scratch[:count])
	return scratch[:count]
}

func (m *model) appendMerged(terms []term, others []int32) []term {
	for i, other := range others {
		if i > 0 && other == others[i-1] {
			terms[len(terms)-1].weight += m.coupling[0][1]
		} else {
			terms = append(terms, term{int(other), m.coupling[0][1]})
		}
	}
	return terms
}

// appendAuxiliary adds the couplings of a slot of constraint a to the auxiliary slots after it.
func (m *model) appendAuxiliary(terms []term, a, slot int) []term {
	k := m.rule.K()
	for other := max(k, slot+1); other < len(m.field); other++ {
		if weight := m.coupling[slot][other]; weight != 0 {
			terms = append(terms, term{m.n + a*m.auxiliary + other - k, weight})
		}
	}
	return terms
}

// termsPerVariable is a mean, rounded up.
func (m *model) termsPerVariable() int {
	pairs := m.m * len(m.field) * (len(m.field) - 1) / 2
	return min(m.variables, (pairs+m.variables-1)/m.variables)
}
