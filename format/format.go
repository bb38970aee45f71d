package format

import (
	"fmt"
	"strings"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
)

// Format is a way to write an instance. Its value is its name on the command line.
type Format string

// The formats.
const (
	Occ      Format = "occ"  // our own: one constraint a line
	CNF      Format = "cnf"  // DIMACS
	XNF      Format = "xnf"  // DIMACS with CryptoMiniSat's XOR lines
	OPB      Format = "opb"  // pseudo-Boolean
	LP       Format = "lp"   // CPLEX LP
	SMT      Format = "smt2" // SMT-LIB 2
	MiniZinc Format = "mzn"  // a MiniZinc model
	BQM      Format = "bqm"  // a QUBO or Ising model, as dimod's JSON
	COO      Format = "coo"  // a QUBO or Ising model, one coefficient a line
)

// All lists the formats.
func All() []Format { return []Format{Occ, CNF, XNF, OPB, LP, SMT, MiniZinc, BQM, COO} }

// Names lists the formats in one line, for help texts.
func Names() string {
	var names []string
	for _, f := range All() {
		names = append(names, string(f))
	}
	return strings.Join(names, ", ")
}

// Extension is what the name of such a file ends with, dot included.
func (f Format) Extension() string {
	if f == BQM {
		return ".bqm.json"
	}
	return "." + string(f)
}

// Readable reports whether [Read] reads the format back.
func (f Format) Readable() bool { return f == Occ || f == CNF || f == XNF || f == OPB || f == BQM }

// Parse finds a format by its name or extension, in any letter case.
func Parse(name string) (Format, error) {
	word := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), ".")
	for _, f := range All() {
		if word == string(f) || word == f.Extension()[1:] {
			return f, nil
		}
	}
	aliases := map[string]Format{"dimacs": CNF, "xor-cnf": XNF, "smt": SMT, "minizinc": MiniZinc}
	if f, ok := aliases[word]; ok {
		return f, nil
	}
	return "", fmt.Errorf("there is no format %.40q; choose from %s", name, Names())
}

// ForPath finds a format by the extension of path, which may be followed by .gz, .xz or .zst.
func ForPath(path string) (Format, error) {
	stem, _ := files.CutCompression(strings.ToLower(path))
	var extensions []string
	for _, f := range All() {
		if strings.HasSuffix(stem, f.Extension()) {
			return f, nil
		}
		extensions = append(extensions, f.Extension())
	}
	return "", fmt.Errorf("the name %s does not tell the format: end it with one of %s",
		path, strings.Join(extensions, " "))
}

// Variables counts the variables that the format gives an instance. They are numbered (in BQM and COO, labelled)
// from 1, and all after the first N are auxiliary.
func (f Format) Variables(in *csp.Instance) int {
	return in.N() + in.M()*f.encode(in.Rule()).auxiliary
}

// encode gives the rows of one constraint. A format that states the rule directly has none.
func (f Format) encode(rule csp.Rule) encoding {
	switch f {
	case CNF:
		return clauseEncoding(rule)
	case XNF:
		return xorEncoding(rule)
	case OPB, LP, BQM, COO:
		return linearEncoding(rule)
	}
	return encoding{rule: rule}
}
