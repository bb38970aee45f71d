package answer

import (
	"fmt"
	"math"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// integrality is how far from 0 or 1 a MIP solver's value may be. The rounded assignment is checked exactly.
const integrality = 1e-4

// model is an assignment as a solver gave it. One is reused for all the samples of an answer.
type model struct {
	values      csp.Assignment // false where not given
	given       []bool
	order       []int32 // the given variables, so that a short model costs little however large the problem
	beyond      []int32 // the literals of variables that the problem does not have
	sparse      bool    // a variable that is left out is 0
	line        int     // where it starts; 0 while no model is open
	occurrences int
	defect      error // the first reason why it is no assignment
}

// parser reads the models of an answer, and passes each to visit.
type parser struct {
	name, text string
	widths     []int // how many values a row without names may have, in increasing order
	model      model
	visit      func(*model)
}

func (p *parser) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", p.name, line, fmt.Errorf(format, args...))
}

// open starts a model, unless one is open.
func (p *parser) open(line int) {
	if p.model.line == 0 {
		p.model.line, p.model.occurrences = line, 1
	}
}

// spoil gives the open model a defect. That makes it invalid, and leaves the rest of the answer readable.
func (p *parser) spoil(line int, format string, args ...any) {
	p.open(line)
	if p.model.defect == nil {
		p.model.defect = p.errorAt(line, format, args...)
	}
}

// set gives a variable, counted from 1, its value.
func (p *parser) set(line, variable int, value bool) {
	p.open(line)
	switch m, v := &p.model, variable-1; {
	case v < 0:
		p.spoil(line, "there is no variable %d; they count from 1", variable)
	case v >= len(m.values) && value:
		m.beyond = append(m.beyond, int32(variable))
	case v >= len(m.values):
		m.beyond = append(m.beyond, int32(-variable))
	case m.given[v]:
		p.spoilRepeated(line, variable, m.values[v] != value)
	default:
		m.values[v], m.given[v], m.order = value, true, append(m.order, int32(v))
	}
}

func (p *parser) spoilRepeated(line, variable int, opposite bool) {
	if opposite {
		p.spoil(line, "the model is contradictory: variable %d is both true and false", variable)
	} else {
		p.spoil(line, "variable %d is repeated in the model", variable)
	}
}

// setNumber is set for a value that should be 0 or 1.
func (p *parser) setNumber(line, variable int, value float64) {
	if isZero, isOne := math.Abs(value) <= integrality, math.Abs(value-1) <= integrality; isZero || isOne {
		p.set(line, variable, isOne)
	} else {
		p.spoil(line, "variable %d has the value %v, not 0 or 1", variable, value)
	}
}

// close passes on the open model, if there is one.
func (p *parser) close() {
	m := &p.model
	if m.line == 0 {
		return
	}
	slices.SortFunc(m.beyond, func(a, b int32) int { return int(max(a, -a) - max(b, -b)) })
	for i := 1; i < len(m.beyond); i++ {
		if a, b := m.beyond[i-1], m.beyond[i]; a == b || a == -b {
			p.spoilRepeated(m.line, int(max(a, -a)), a != b)
		}
	}
	p.visit(m)
	for _, v := range m.order {
		m.values[v], m.given[v] = false, false
	}
	*m = model{values: m.values, given: m.given, order: m.order[:0], beyond: m.beyond[:0]}
}
