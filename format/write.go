package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
)

const (
	// MaxBytes is the limit on the text of a file, before compression.
	MaxBytes = 250_000_000_000
	// maxVariables includes the auxiliary ones. Solvers keep a variable in a 32-bit integer.
	maxVariables = math.MaxInt32
	// version names the layouts and encodings, in each file's first comment.
	version = 1
)

// Options adjust what [Write] writes. The zero value suits every format.
type Options struct {
	// Ising makes BQM and COO a model of spins, +1 being true, instead of a QUBO.
	Ising bool
	// CompetitionHeader gives OPB the four-field header of the Pseudo-Boolean Competition, which clasp rejects.
	CompetitionHeader bool
	// Exclude is a solution to forbid, together with its complement if the rule is symmetric.
	// The text then reveals that solution. Occ, BQM and COO cannot express this.
	Exclude csp.Assignment
	// Force lets [WriteFile] replace a file.
	Force bool
	// Threads print the text, which does not depend on their number; 0 means all cores.
	Threads int
	// Progress, if not nil, is told the share that is written.
	Progress func(float64)
}

// Validate reports an option that the format cannot honour.
func (o Options) Validate(f Format) error {
	quadratic := f == BQM || f == COO
	switch {
	case o.Ising && !quadratic:
		return fmt.Errorf("an Ising model is written as bqm or coo, not as %s", f)
	case o.CompetitionHeader && f != OPB:
		return fmt.Errorf("the competition header belongs to opb, not to %s", f)
	case o.Exclude != nil && (quadratic || f == Occ):
		return fmt.Errorf("%s cannot express that a solution is excluded; write cnf, xnf, opb, lp, smt2 or mzn", f)
	}
	return nil
}

// Write streams an instance to w, in memory that does not grow with the text.
func Write(ctx context.Context, w io.Writer, in *csp.Instance, f Format, options Options) error {
	d, err := plan(in, f, options)
	if err != nil {
		return err
	}
	return d.stream(ctx, w, options)
}

// WriteFile writes a file that appears whole or not at all, compressed if its name ends in .gz, .xz or .zst. The path
// "-" is standard output. With [Options.Exclude] only its owner may read the file.
func WriteFile(ctx context.Context, path string, in *csp.Instance, f Format, options Options) error {
	d, err := plan(in, f, options)
	if err != nil {
		return err
	}
	return files.Write(path, files.Options{Force: options.Force, Private: options.Exclude != nil},
		func(w io.Writer) error { return d.stream(ctx, w, options) })
}

// Check tells at once whether [Write] would refuse an instance of n variables and m constraints.
func Check(rule csp.Rule, n, m int, f Format, options Options) error {
	_, err := (&job{encoding: f.encode(rule), Options: options, n: n, m: m}).layOut(f)
	return err
}

// job is what a layout needs. Only printing looks at the instance itself, so a size can be checked without one.
type job struct {
	encoding
	Options
	in              *csp.Instance
	n, m, variables int
}

func plan(in *csp.Instance, f Format, options Options) (document, error) {
	if options.Exclude != nil {
		if err := csp.Check(in, options.Exclude); err != nil {
			return nil, fmt.Errorf("the assignment to exclude is not a solution: %w", err)
		}
	}
	return (&job{encoding: f.encode(in.Rule()), Options: options, in: in, n: in.N(), m: in.M()}).layOut(f)
}

func (j *job) layOut(f Format) (document, error) {
	j.variables = j.n + j.m*j.auxiliary
	if err := j.refusal(f); err != nil {
		return nil, err
	}
	var d document
	switch f {
	case Occ:
		d = j.occ()
	case CNF, XNF:
		d = j.dimacs()
	case OPB:
		d = j.opb()
	case LP:
		d = j.lp()
	case SMT:
		d = j.smt()
	case MiniZinc:
		d = j.miniZinc()
	case BQM:
		d = j.bqm()
	case COO:
		d = j.coo()
	default:
		return nil, fmt.Errorf("there is no format %.40q; choose from %s", string(f), Names())
	}
	if d.bytes() > MaxBytes {
		return nil, fmt.Errorf("as %s this instance would take about %d GB, and the limit is %d GB; occ is the smallest",
			f, d.bytes()/1e9, MaxBytes/1_000_000_000)
	}
	return d, nil
}

func (j *job) refusal(f Format) error {
	switch {
	case j.n == 0 && (j.Exclude != nil || f != Occ && f != CNF && f != XNF):
		return errors.New("the instance has no variables")
	case j.variables > maxVariables:
		return fmt.Errorf("as %s this instance would have %d variables with the auxiliary ones, and the limit is %d",
			f, j.variables, maxVariables)
	}
	return j.Validate(f)
}

// excluded lists the assignments that the file forbids. The complement under a rule that is not symmetric would be
// a second solution, which the twin must not hide.
func (j *job) excluded() []csp.Assignment {
	switch {
	case j.Exclude == nil:
		return nil
	case j.rule.Symmetric():
		return []csp.Assignment{j.Exclude, j.Exclude.Complement()}
	}
	return []csp.Assignment{j.Exclude}
}

// signed prints each variable between two texts, the first of which depends on its value.
func signed(x csp.Assignment, ifTrue, ifFalse, after string) section {
	size, digits := max(len(ifTrue), len(ifFalse))+digitCount(len(x))+len(after), fourDigits()
	return section{items: len(x), itemBytes: size, print: func(text []byte, from, to int) []byte {
		for v := from; v < to; v++ {
			before := ifFalse
			if x[v] {
				before = ifTrue
			}
			text = append(digits.append(append(text, before...), v+1), after...)
		}
		return text
	}}
}

// comments describe the file, each line after the format's mark.
func (j *job) comments(mark string) string {
	text := fmt.Sprintf("%s quietplant format %d, rule %s (%v)\n", mark, version, j.rule.Vector(), j.rule)
	if j.variables > j.n {
		text += fmt.Sprintf("%s variables after the first %d are auxiliary\n", mark, j.n)
	}
	if j.Exclude != nil {
		text += mark + " PRIVATE: the end of this file excludes a solution, and so reveals it\n"
	}
	return text
}
