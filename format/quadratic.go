package format

import (
	"slices"
	"sync"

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

// model is the sum of the penalties of all constraints. Its variables are counted from 0.
type model struct {
	*job
	penalty
	incidence func() csp.Incidence
}

func (j *job) model() *model {
	incidence := sync.OnceValue(func() csp.Incidence { return j.in.Incidence() })
	return &model{j, newPenalty(j.encoding, j.Ising), incidence}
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
		return len(m.incidence().Of(int32(v))) * m.field[0]
	}
	return m.field[m.rule.K()+(v-m.n)%m.auxiliary]
}

// term is a variable's coupling to a later one.
type term struct{ other, weight int }

// couplings walks the variables in a range, with the couplings of each to later ones, in order. A pair that shares
// several constraints appears once, as not every reader adds up repeated entries.
func (m *model) couplings(from, to int, visit func(v int, terms []term)) {
	var terms []term
	var others []int32
	k, legs, incidence := m.rule.K(), m.in.Legs(), m.incidence()
	for v := from; v < min(to, m.n); v++ {
		constraints := incidence.Of(int32(v))
		others = others[:0]
		for _, a := range constraints {
			others = append(others, legs[int(a)*k:][:k]...)
		}
		slices.Sort(others)
		terms = terms[:0]
		for i, other := range others {
			switch {
			case int(other) <= v:
			case other == others[i-1]:
				terms[len(terms)-1].weight += m.coupling[0][1]
			default:
				terms = append(terms, term{int(other), m.coupling[0][1]})
			}
		}
		for _, a := range constraints {
			terms = m.appendAuxiliary(terms, int(a), 0)
		}
		visit(v, terms)
	}
	for v := max(from, m.n); v < to; v++ {
		terms = m.appendAuxiliary(terms[:0], (v-m.n)/m.auxiliary, k+(v-m.n)%m.auxiliary)
		visit(v, terms)
	}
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
