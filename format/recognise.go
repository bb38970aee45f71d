package format

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// A file is read back by guessing its rule, and then matching every row against that rule's encoding.
// So a guess, or a comment, can never make it an instance that it is not.

// sampleRows is enough for the longest encoding twice over.
const sampleRows = 4096

// rowStream gives the rows of a file. Its first ones are kept, for guesses to be tried on.
type rowStream struct {
	s               *scanner
	read            func() (*row, error) // nil after the last row
	variables, rows int                  // as the header says
	start           []row
}

func (rs *rowStream) sample() error {
	const longRow = 4 * csp.MaxK // longer than any of an encoding
	for len(rs.start) < sampleRows {
		r, err := rs.read()
		if r == nil {
			return err
		}
		rs.start = append(rs.start, row{r.kind, slices.Clone(r.literals), slices.Clone(r.weights), r.bound, r.line})
		if len(r.literals) > longRow {
			break
		}
	}
	return nil
}

// next takes a row, or nil at the end.
func (rs *rowStream) next() (*row, error) {
	if len(rs.start) == 0 {
		return rs.read()
	}
	r := &rs.start[0]
	rs.start = rs.start[1:]
	return r, nil
}

// matcher follows a file through the rows of an encoding, constraint after constraint.
type matcher struct {
	encoding
	values []int32 // the variable in each slot, or 0 if not yet seen
	at     int     // the row that is due
	m      int     // the constraints that are complete
	n      int     // as the first auxiliary variable tells it, or 0
}

func newMatcher(e encoding) *matcher {
	return &matcher{encoding: e, values: make([]int32, 1+e.rule.K()+e.auxiliary)}
}

// accept reports whether r is the row that is due. When that completes a constraint, at is 0 again.
func (m *matcher) accept(r *row) bool {
	if m.at == 0 {
		clear(m.values)
	}
	due := &m.rows[m.at]
	if r.kind != due.kind || len(r.literals) != len(due.literals) || r.bound != due.bound ||
		!slices.Equal(r.weights, due.weights) {
		return false
	}
	for i, slot := range due.literals {
		v := r.literals[i]
		if slot < 0 {
			slot, v = -slot, -v
		}
		if m.values[slot] != v && !m.bind(int(slot), v) {
			return false
		}
	}
	if m.at++; m.at == len(m.rows) {
		m.at = 0
		m.m++
	}
	return true
}

func (m *matcher) bind(slot int, v int32) bool {
	if v < 0 || m.values[slot] != 0 {
		return false
	}
	m.values[slot] = v
	if slot <= m.rule.K() {
		return true
	}
	n := int(v) - m.m*m.auxiliary - (slot - m.rule.K())
	if m.n == 0 {
		m.n = n
	}
	return n == m.n && n > 0
}

// acceptAll returns how many of the rows it could follow.
func (m *matcher) acceptAll(rows []row) int {
	for i := range rows {
		if len(m.rows) == 0 || !m.accept(&rows[i]) {
			return i
		}
	}
	return len(rows)
}

// choose picks the encoding that explains most of the sample; among equals the hinted one, and then the longest.
func (rs *rowStream) choose(f Format, hint csp.Rule, guess func([]row) []csp.Rule) (best encoding) {
	explained := func(e encoding) int {
		m := newMatcher(e)
		if m.acceptAll(rs.start) == sampleRows {
			return sampleRows // the sample ends within a constraint, but the file need not
		}
		return m.m * len(e.rows)
	}
	most := 0
	if hint.K() > 0 {
		best = f.encode(hint)
		if most = explained(best); most == len(rs.start) {
			return best
		}
	}
	for _, rule := range guess(rs.start) {
		e := f.encode(rule)
		if count := explained(e); count > most || count == most && best.rule != hint && len(e.rows) > len(best.rows) {
			best, most = e, count
		}
	}
	return best
}

func (rs *rowStream) foreign(line int, cause error) error {
	return rs.s.errorAt(line, fmt.Errorf("%w: %w", ErrForeign, cause))
}

// recognise reads the rows as an instance.
func (rs *rowStream) recognise(f Format, hint csp.Rule, guess func([]row) []csp.Rule) (*File, error) {
	e := rs.choose(f, hint, guess)
	if e.rule.K() == 0 {
		line := 0
		if len(rs.start) > 0 {
			line = rs.start[0].line
		}
		return nil, rs.foreign(line, errors.New("it does not start with the encoding of a rule"))
	}
	m := newMatcher(e)
	legs, stray, err := rs.follow(m)
	if err != nil {
		return nil, err
	}
	n := rs.variables - m.m*m.auxiliary
	var excluded []csp.Assignment
	switch {
	case stray != nil:
		if excluded, err = rs.exclusions(stray, m, n); err != nil {
			return nil, err
		}
	case m.at > 0:
		return nil, rs.foreign(rs.s.lastLine, fmt.Errorf("it ends within a %v constraint", m.rule))
	}
	if m.m > 0 && m.auxiliary > 0 && n != m.n {
		return nil, rs.foreign(0, fmt.Errorf("its header has %d variables, and its constraints have %d",
			rs.variables, m.n+m.m*m.auxiliary))
	}
	in, err := csp.NewInstance(m.rule, n, legs)
	if err != nil {
		return nil, rs.foreign(0, err)
	}
	file := &File{Instance: in, Format: f, Variables: rs.variables}
	if excluded != nil {
		return nil, rs.s.errorAt(0, &TwinError{file, excluded})
	}
	return file, nil
}

// follow collects constraints up to the end of the file, or up to a stray row.
func (rs *rowStream) follow(m *matcher) (legs []int32, stray *row, err error) {
	k := m.rule.K()
	claimed := min(rs.rows/max(1, len(m.rows)), csp.MaxEdges/k)
	for {
		r, err := rs.next()
		if r == nil || len(m.rows) == 0 || !m.accept(r) {
			return legs, r, err
		}
		if m.at > 0 {
			continue
		}
		if m.m > claimed {
			return nil, nil, rs.foreign(r.line, fmt.Errorf("it has more than the limit of %d edges", csp.MaxEdges))
		}
		if legs, err = appendConstraint(legs, m.values[1:1+k], rs.variables, claimed); err != nil {
			return nil, nil, rs.foreign(r.line, err)
		}
	}
}

// exclusions reads the rows from the stray one to the end as those of a twin.
func (rs *rowStream) exclusions(stray *row, m *matcher, n int) (excluded []csp.Assignment, err error) {
	for r := stray; r != nil; r, err = rs.next() {
		x := r.forbids(n)
		if x == nil || m.at > 0 || len(excluded) == 2 {
			cause := fmt.Errorf("this line does not fit the encoding of %v", m.rule)
			if v := r.repeated(); v != 0 {
				cause = fmt.Errorf("variable %d is repeated", v)
			}
			return nil, rs.foreign(r.line, cause)
		}
		excluded = append(excluded, x)
	}
	return excluded, err
}

// forbids returns the one assignment of the first n variables that breaks the row, or nil if it is not such a row.
func (r *row) forbids(n int) csp.Assignment {
	if len(r.literals) != n || n == 0 || r.kind != orRow && r.kind != atLeastRow {
		return nil
	}
	x := make(csp.Assignment, n)
	for v, literal := range r.literals {
		if int(abs(literal)) != v+1 || r.kind == atLeastRow && abs(r.weights[v]) != 1 {
			return nil
		}
		x[v] = literal < 0 || r.kind == atLeastRow && r.weights[v] < 0
	}
	if r.kind == atLeastRow && int(r.bound) != exclusionBound(x) {
		return nil
	}
	return x
}

// exclusionBound is the least value of Σ ±x, with minus for the variables true in x, at any other assignment.
func exclusionBound(x csp.Assignment) int {
	bound := 1
	for _, value := range x {
		if value {
			bound--
		}
	}
	return bound
}

// repeated returns a variable that the row has twice, or 0.
func (r *row) repeated() int32 {
	variables := make([]int32, len(r.literals))
	for i, literal := range r.literals {
		variables[i] = abs(literal)
	}
	slices.Sort(variables)
	for i := 1; i < len(variables); i++ {
		if variables[i] == variables[i-1] {
			return variables[i]
		}
	}
	return 0
}
