package answer

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/files"
)

// MaxBytes limits the text of an answer, and that of an instance which comes through a pipe.
const MaxBytes = 2 << 30

// Problem is what a solver was asked. It is safe for concurrent use.
type Problem struct {
	instance *csp.Instance    // nil for a CNF of another origin
	excluded []csp.Assignment // the solutions that a twin forbids
	clauses  *clauses         // of a CNF of another origin, or of one of ours that has auxiliary variables
	linear   bool             // the auxiliary variables are those of OPB

	own, total int    // the number of variables without and with the auxiliary ones that are checked
	used       []bool // which of its own variables occur in a constraint
	usedCount  int
	widths     []int // how many values a row without names may have, in increasing order
}

// NewProblem judges the values of the instance's own variables, in whichever format the solver read it.
func NewProblem(in *csp.Instance) *Problem {
	p := &Problem{instance: in, own: in.N(), total: in.N(), used: make([]bool, in.N())}
	for _, v := range in.Legs() {
		p.use(int(v))
	}
	for _, f := range format.All() {
		p.widths = append(p.widths, f.Variables(in))
	}
	slices.Sort(p.widths)
	return p
}

func (p *Problem) use(v int) {
	if !p.used[v] {
		p.used[v] = true
		p.usedCount++
	}
}

// Load reads any DIMACS CNF, or an instance in a format that package format reads back, twins included.
// The path "-" is standard input.
func Load(path string) (*Problem, error) {
	open, err := reopener(path)
	if err != nil {
		return nil, err
	}
	name := files.Name(path)
	file, err := readWith(open, name, format.Read)
	if twin, ok := errors.AsType[*format.TwinError](err); ok {
		return fromFile(twin.Plain, twin.Excluded, open, name)
	}
	if errors.Is(err, format.ErrForeign) {
		return loadForeign(open, name, err)
	}
	if err != nil {
		return nil, err
	}
	return fromFile(file, nil, open, name)
}

// loadForeign reads a file that is not exactly one of ours, which it refuses for that reason unless it is DIMACS.
func loadForeign(open opener, name string, refusal error) (*Problem, error) {
	c, err := readWith(open, name, readClauses)
	if errors.Is(err, errNotDIMACS) {
		return nil, refusal
	}
	if err != nil {
		return nil, err
	}
	return fromClauses(c), nil
}

type opener func() (io.ReadCloser, error)

// reopener lets a file be read twice, even if it is a pipe.
func reopener(path string) (opener, error) {
	if info, err := os.Stat(path); path != files.Standard && err == nil && info.Mode().IsRegular() {
		return func() (io.ReadCloser, error) { return files.Open(path) }, nil
	}
	text, err := files.Read(path, MaxBytes)
	return func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }, err
}

func readWith[T format.File | clauses](open opener, name string, read func(io.Reader, string) (*T, error)) (*T, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // nothing was written
	return read(r, name)
}

// fromFile relies on the reader's guarantee that the file is exactly the encoding of the instance.
func fromFile(file *format.File, excluded []csp.Assignment, open opener, name string) (p *Problem, err error) {
	p = NewProblem(file.Instance)
	if p.excluded = excluded; excluded != nil {
		for v := range p.own {
			p.use(v)
		}
	}
	// A sample of a BQM need not be a ground state in its auxiliary variables to decode to a solution.
	if file.Variables == p.own || file.Format == format.BQM {
		return p, nil
	}
	p.total, p.widths = file.Variables, []int{p.own, file.Variables}
	if p.linear = file.Format == format.OPB; !p.linear {
		p.clauses, err = readWith(open, name, readClauses)
	}
	return p, err
}

func fromClauses(c *clauses) *Problem {
	p := &Problem{clauses: c, own: c.highest, total: c.highest, used: make([]bool, c.highest), widths: []int{c.declared}}
	for _, literal := range c.literals {
		p.use(int(max(literal, -literal)) - 1)
	}
	return p
}

// Unit is what the problem consists of: "constraint", or "clause" for a CNF that is not the encoding of an instance.
func (p *Problem) Unit() string {
	if p.instance == nil {
		return "clause"
	}
	return "constraint"
}

// size is the number of constraints, or of clauses.
func (p *Problem) size() int {
	if p.instance == nil {
		return len(p.clauses.list)
	}
	return p.instance.M() + len(p.excluded)
}
