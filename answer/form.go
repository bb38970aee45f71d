package answer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Form is a way in which solvers print an assignment. The zero value asks [Problem.Verify] to work it out.
type Form string

// The forms of an answer.
const (
	Competition Form = "competition" // "v 1 -2 0" or "v x1 -x2"
	Literals    Form = "literals"    // "1 -2 0", as in MiniSat's result file
	Values      Form = "values"      // "x1 1", as from CBC, GLPK, HiGHS and SCIP
	MiniZinc    Form = "minizinc"    // "x = [1, 0];"
	SMT         Form = "smt"         // "((x1 true) (x2 false))"
	Bits        Form = "bits"        // "1 0", "10" or "+1 -1", one sample a line
	JSON        Form = "json"        // a dimod SampleSet, or an object with a "solution" string
)

var readers = map[Form]func(*parser) error{
	Competition: readCompetition,
	Literals:    readLiterals,
	Values:      readValues,
	MiniZinc:    readMiniZinc,
	SMT:         readSMT,
	Bits:        readBits,
	JSON:        readJSON,
}

// ErrAmbiguous means that an answer can be read in two forms, so the caller must name one.
var ErrAmbiguous = errors.New("the answer's form is ambiguous")

// Forms lists the forms' names, for a help text.
func Forms() string {
	var names []string
	for _, form := range slices.Sorted(maps.Keys(readers)) {
		names = append(names, string(form))
	}
	return strings.Join(names, ", ")
}

// ParseForm reads a form's name, or "auto", in any letter case.
func ParseForm(name string) (Form, error) {
	switch form := Form(strings.ToLower(name)); {
	case form == "auto" || form == "":
		return "", nil
	case readers[form] != nil:
		return form, nil
	}
	return "", fmt.Errorf("unknown answer form %q; there are auto, %s", name, Forms())
}

// detect works out the form from the lines that give values, and passes over the log that solvers print round them.
// It returns no form when there are no such lines.
func (p *parser) detect() (Form, error) {
	var tagged, bare evidence
	afterSAT := false
	for number, line := range p.lines() {
		afterSAT = afterSAT || line == "sat"
		if form := taggedForm(line); form != "" {
			tagged.add(form, number)
		} else if len(tagged) == 0 && p.isRow(line) {
			bare.addRow(line, number, afterSAT)
		}
	}
	// Bare numbers also occur in logs, and inside the other forms.
	found := tagged
	if len(found) == 0 {
		found = bare.firm()
	}
	switch len(found) {
	case 0:
		return "", nil
	case 1:
		return found[0].form, nil
	}
	return "", p.errorAt(found[1].line, "%w: this line looks like %q, and line %d like %q",
		ErrAmbiguous, found[1].form, found[0].line, found[0].form)
}

// taggedForm recognises a line by its words or punctuation.
func taggedForm(line string) Form {
	switch first, rest := field(line); {
	case first == "v" && (rest == "" || startsWithLiteral(rest)):
		return Competition
	case strings.Contains(line, `"sample_data"`) || strings.Contains(line, `"solution"`):
		return JSON
	case line[0] == '(' && smtPair.MatchString(line):
		return SMT
	case strings.Contains(first, "x") && arrayStart.MatchString(line):
		return MiniZinc
	case strings.HasPrefix(line, "solution status: optimal") || strings.HasPrefix(line, "optimal - objective value"):
		return Values
	}
	if _, _, ok := nameAndValue(line); ok {
		return Values
	}
	return ""
}

// A sighting is the first line in some form. It is weak if it could be part of an answer in another.
type sighting struct {
	form Form
	line int
	weak bool
}

type evidence []sighting

func (e *evidence) add(form Form, line int) { e.note(sighting{form: form, line: line}) }

func (e *evidence) note(s sighting) {
	if !slices.ContainsFunc(*e, func(old sighting) bool { return old.form == s.form && old.weak == s.weak }) {
		*e = append(*e, s)
	}
}

// addRow tells literals from bits. A short line such as "1 0" or "10" fits both.
func (e *evidence) addRow(line string, number int, afterSAT bool) {
	const longestLiteral = len("-2147483647")
	count, large, closed := 0, false, false
	for word := range fields(line) {
		literal, ok := integer(word)
		if !ok || closed || len(word) > longestLiteral || word[0] == '0' && len(word) > 1 || count >= 2 && !large {
			e.add(Bits, number)
			return
		}
		count, closed = count+1, literal == 0
		large = large || literal < -1 || literal > 1
	}
	switch {
	case large && (count > 1 || strings.Trim(line, "01") != ""):
		e.add(Literals, number)
	case afterSAT && count > 1:
		e.note(sighting{Literals, number, true})
	default:
		e.note(sighting{Bits, number, true})
	}
}

// firm drops the weak sightings, but for one if there is nothing else.
func (e evidence) firm() evidence {
	if firm := slices.DeleteFunc(slices.Clone(e), func(s sighting) bool { return s.weak }); len(firm) > 0 {
		return firm
	}
	return e[:min(len(e), 1)]
}
