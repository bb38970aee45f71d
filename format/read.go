package format

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
)

// ErrForeign marks a CNF, OPB or BQM file that is not exactly the encoding of an instance: another program's, one
// that was edited, or a twin. If it is DIMACS, [NewClauseReader] can still read it.
var ErrForeign = errors.New("not an instance as quietplant writes it")

// TwinError is the [ErrForeign] of a file that was written with [Options.Exclude].
type TwinError struct {
	Plain    *File            // the file without its exclusions
	Excluded []csp.Assignment // what it forbids besides
}

func (e *TwinError) Error() string {
	return "this is a twin with a solution excluded, not a plain instance; use the file that it was made from"
}

func (e *TwinError) Unwrap() error { return ErrForeign }

// File is an instance and how it was written.
type File struct {
	Instance *csp.Instance
	Format   Format
	// Variables are numbered, or labelled, from 1. All after the instance's N are auxiliary.
	Variables int
	// Ising says that the variables of a BQM are spins, +1 being true.
	Ising bool
}

// ReadFile reads the instance in a file, or in standard input for "-". See [Read].
func ReadFile(path string) (*csp.Instance, error) {
	file, err := Load(path)
	if err != nil {
		return nil, err
	}
	return file.Instance, nil
}

// Load is [ReadFile] that also tells how the instance was written.
func Load(path string) (*File, error) {
	r, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // nothing was written
	return readText(r, files.Name(path))
}

// Read reads an instance in the Occ format, or a CNF, XNF, OPB or BQM that [Write] wrote. The content tells the format
// and any compression. Faults are a [*ParseError] with the name; see also [ErrForeign].
func Read(r io.Reader, name string) (*File, error) {
	text, err := files.Decode(r)
	if err != nil {
		return nil, &ParseError{Name: name, Err: err}
	}
	return readText(text, name)
}

// preamble is what the leading comments say.
type preamble struct {
	hint      csp.Rule
	opbHeader string
	opbLine   int
}

func (p *preamble) note(comment []byte, line int) {
	switch words := strings.Fields(strings.ToLower(string(comment))); {
	case len(words) > 0 && strings.HasPrefix(words[0], "#variable=") && p.opbHeader == "":
		p.opbHeader, p.opbLine = strings.Join(words, " "), line
	case len(words) > 4 && words[0] == "quietplant" && words[3] == "rule":
		p.hint, _ = csp.ParseRule(words[4]) // a damaged comment is no hint
	}
}

func readText(r io.Reader, name string) (*File, error) {
	s := newScanner(r, name)
	var p preamble
	s.onComment = p.note
	first, ok := s.peek()
	if ok && first == '*' {
		s.marks = opbMarks
		first, ok = s.peek()
	}
	s.onComment = nil
	start := string(s.ahead()[:min(len(s.ahead()), lookahead)])
	switch {
	case ok && first|0x20 == 'p':
		s.marks = dimacsMarks
		switch headerKind(s) {
		case "occ":
			return readOcc(s)
		case "cnf":
			return readDIMACS(s, p.hint)
		}
	case p.opbHeader != "":
		s.marks = opbMarks
		return readOPB(s, p)
	case !ok:
		return nil, s.errorAt(0, errors.New("the file is empty, or holds only comments"))
	case first == '{':
		return readBQM(s)
	}
	return nil, s.errorAt(s.line, unreadable(start))
}

// unreadable explains a file that starts with no header of ours.
func unreadable(start string) error {
	for mark, f := range map[string]Format{`\`: LP, ";": SMT, "%": MiniZinc, "#": COO} {
		if strings.HasPrefix(start, mark+" quietplant") || f == COO && strings.HasPrefix(start, "# vartype") {
			return fmt.Errorf("%s files are not read back; give the instance as occ, cnf, xnf, opb or bqm", f)
		}
	}
	line, _, _ := strings.Cut(start, "\n")
	return fmt.Errorf(`the header is missing: found %.30q instead of "p occ N M VECTOR", "p cnf VARIABLES CLAUSES", `+
		`"* #variable= N #constraint= M" or the { of a BQM`, strings.TrimSpace(line))
}
