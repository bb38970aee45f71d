package format

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/quietplant/quietplant/csp"
)

func (j *job) dimacs() document {
	var t template
	for _, r := range j.rows {
		if r.kind == xorRow {
			t.text("x")
		}
		for _, literal := range r.literals {
			if literal < 0 {
				t.text("-")
			}
			t.number("", abs(literal), " ")
		}
		t.text("0\n")
	}
	excluded := j.excluded()
	header := fmt.Sprintf("p cnf %d %d\n", j.variables, j.m*len(j.rows)+len(excluded))
	d := document{fixed(j.comments("c") + header), j.constraints(&t)}
	for _, x := range excluded {
		d = append(d, signed(x, "-", "", " "), fixed("0\n"))
	}
	return d
}

// Clause is an OR of literals, or their XOR. A literal is a variable from 1, negative if negated.
type Clause struct {
	Literals []int32
	XOR      bool // CryptoMiniSat's "x" line: an odd number of the literals are true
	Line     int  // where it starts
}

// ClauseReader streams the clauses of any DIMACS CNF file.
type ClauseReader struct {
	Variables, Clauses int // as the header says

	s    *scanner
	read int
	row  row
}

// NewClauseReader reads the header from r, which is plain text. Errors call it by the name.
func NewClauseReader(r io.Reader, name string) (*ClauseReader, error) {
	s := newScanner(r, name)
	if _, ok := s.peek(); !ok || headerKind(s) != "cnf" {
		return nil, s.errorAt(s.lastLine, errors.New(`a DIMACS file must start with "p cnf VARIABLES CLAUSES"`))
	}
	return readDIMACSHeader(s)
}

// headerKind takes the start of a header, and returns the word after the p.
func headerKind(s *scanner) string {
	if !strings.EqualFold(s.field(), "p") {
		return ""
	}
	return strings.ToLower(s.field())
}

func readDIMACSHeader(s *scanner) (c *ClauseReader, err error) {
	c = &ClauseReader{s: s}
	if c.Variables, err = s.count("variables", maxVariables); err != nil {
		return nil, err
	}
	if c.Clauses, err = s.count("clauses", math.MaxInt); err != nil {
		return nil, err
	}
	return c, nil
}

// Next returns the next clause, whose literals last until the next call. It returns [io.EOF] after the last one,
// and a [*ParseError] if the file is faulty or disagrees with its header.
func (c *ClauseReader) Next() (Clause, error) {
	r, err := c.next()
	switch {
	case err != nil:
		return Clause{}, err
	case r == nil:
		return Clause{}, io.EOF
	}
	return Clause{r.literals, r.kind == xorRow, r.line}, nil
}

func (c *ClauseReader) next() (*row, error) {
	s, r := c.s, &c.row
	more, err := s.more(c.read, c.Clauses, "clauses")
	if !more {
		return nil, err
	}
	r.kind, r.line = orRow, s.line
	if s.text[s.at]|0x20 == 'x' {
		r.kind = xorRow
		s.at++
	}
	// Public files do repeat literals, so there is room for some.
	const spare = 1 << 16
	limit := min(c.Variables, csp.MaxN) + spare
	if r.literals, err = s.list(r.literals[:0], limit); err != nil {
		if errors.Is(err, errTooLong) {
			err = s.errorAt(r.line, fmt.Errorf("the clause has more than %d literals", limit))
		}
		return nil, err
	}
	for _, literal := range r.literals {
		if int(abs(literal)) > c.Variables {
			return nil, s.errorAt(r.line, fmt.Errorf("variable %d is outside 1..%d", abs(literal), c.Variables))
		}
	}
	c.read++
	return r, nil
}

// readDIMACS reads what follows "p cnf". The hint is the rule that a comment names, or the zero rule.
func readDIMACS(s *scanner, hint csp.Rule) (*File, error) {
	c, err := readDIMACSHeader(s)
	if err != nil {
		return nil, err
	}
	rows := &rowStream{s: s, read: c.next, variables: c.Variables, rows: c.Clauses}
	if err := rows.sample(); err != nil {
		return nil, err
	}
	f := CNF
	if len(rows.start) > 0 && rows.start[0].kind == xorRow {
		f = XNF
	}
	return rows.recognise(f, hint, guessFromClauses)
}
