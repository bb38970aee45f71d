package answer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
)

// ErrOtherSolution means that [Options.Planted] does not belong to the problem.
var ErrOtherSolution = errors.New("the planted solution is not that of this instance")

// Options adjust [Problem.Verify]. The zero value works out the form.
type Options struct {
	Form Form
	// Planted is the solution in the instance's key. It gives the overlap, and refutes a claim of unsatisfiability.
	Planted csp.Assignment
}

// VerifyFile is [Problem.Verify] for a file, or for standard input if the path is "-".
func (p *Problem) VerifyFile(path string, options Options) (*Report, error) {
	text, err := files.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return p.verify(string(text), files.Name(path), options)
}

// Verify judges every model in an answer, which may be compressed or in UTF-16. Messages call it by the name.
// A wrong answer is a verdict; an error means that the text could not be read.
func (p *Problem) Verify(r io.Reader, name string, options Options) (*Report, error) {
	r, err := files.Decode(r)
	var text []byte
	if err == nil {
		text, err = files.ReadAll(r, MaxBytes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p.verify(string(text), name, options)
}

func (p *Problem) verify(text, name string, options Options) (*Report, error) {
	if err := p.checkPlanted(options.Planted); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOtherSolution, err)
	}
	form, err := ParseForm(string(options.Form))
	if err != nil {
		return nil, err
	}
	t := &tally{Problem: p, planted: options.Planted, violations: map[int]int{}}
	t.parser = parser{name: name, text: normalise(text), widths: p.widths, visit: t.add}
	if form == "" {
		if form, err = t.detect(); err != nil {
			return nil, err
		}
	}
	if form != "" {
		t.model = model{values: make(csp.Assignment, p.total), given: make([]bool, p.total)}
		if err := readers[form](&t.parser); err != nil {
			return nil, err
		}
		t.close()
	}
	t.report.Form, t.report.Claim = form, t.claim()
	return t.conclude(), nil
}

// checkPlanted accepts a solution that a twin excludes, since that is what its key holds.
func (p *Problem) checkPlanted(x csp.Assignment) error {
	switch {
	case x == nil:
		return nil
	case p.instance != nil:
		return csp.Check(p.instance, x)
	case len(x) < p.own || len(x) > p.clauses.declared:
		return fmt.Errorf("it has %d values for %d variables", len(x), p.clauses.declared)
	}
	return p.clauses.check(x)
}

// tally judges the models of one answer.
type tally struct {
	*Problem
	parser
	planted csp.Assignment

	report     Report
	violations map[int]int
	overlaps   Overlap // with the sum for the mean
	failure    error   // of the first model that is not valid
}

func (t *tally) add(m *model) {
	t.report.Samples += m.occurrences
	complete, auxiliary := t.coverage(m)
	if m.defect != nil || !complete {
		t.report.Malformed += m.occurrences
		if t.failure = cmp.Or(t.failure, m.defect); t.failure == nil {
			t.failure = t.errorAt(m.line, "%w", t.missing(m))
		}
		return
	}
	x := m.values[:t.own]
	violated := t.violated(x)
	if violated > 0 && t.failure == nil {
		t.failure = t.check(x)
	}
	if violated == 0 && auxiliary {
		if err := t.checkAuxiliary(m.values); err != nil {
			violated = 1
			t.failure = cmp.Or(t.failure,
				fmt.Errorf("%w; only auxiliary variables are wrong%s", err, otherFormatHint))
		}
	}
	t.violations[violated] += m.occurrences
	if t.planted != nil && t.own > 0 {
		overlap := 1 - float64(x.Distance(t.planted))/float64(t.own)
		if t.instance != nil && t.instance.Rule().Symmetric() {
			overlap = max(overlap, 1-overlap)
		}
		t.overlaps = Overlap{t.overlaps.Mean + overlap*float64(m.occurrences), max(t.overlaps.Best, overlap)}
	}
}

func (t *tally) conclude() *Report {
	r := t.report
	r.Successes, r.Histogram = t.violations[0], []Bin{}
	for _, violated := range slices.Sorted(maps.Keys(t.violations)) {
		r.Histogram = append(r.Histogram, Bin{violated, t.violations[violated]})
	}
	if judged := r.Samples - r.Malformed; t.planted != nil && judged > 0 {
		r.Overlap = &Overlap{t.overlaps.Mean / float64(judged), t.overlaps.Best}
	}
	if t.failure != nil {
		r.FirstFailure = t.failure.Error()
	}
	switch {
	case r.Successes > 0 && r.Samples == 1:
		r.Verdict, r.Reason = Valid, fmt.Sprintf("the model satisfies all %d %ss", t.size(), t.Unit())
	case r.Successes > 0:
		r.Verdict = Valid
		r.Reason = fmt.Sprintf("%d of %d samples satisfy all %d %ss", r.Successes, r.Samples, t.size(), t.Unit())
	case r.Claim == ClaimsUnsatisfiable:
		r.Verdict, r.Reason = UncheckedUnsat, "the solver claims that there is no solution, and that was not checked"
		t.refute(&r, t.planted, "the planted solution satisfies the instance")
	case r.Samples == 1:
		r.Verdict, r.Reason = Invalid, r.FirstFailure
	case r.Samples > 1:
		r.Verdict, r.Reason = Invalid, fmt.Sprintf("none of the %d samples is a solution", r.Samples)
	case strings.TrimSpace(t.text) == "":
		r.Verdict, r.Reason = NoAnswer, t.name+" is empty"
	default:
		r.Verdict, r.Reason = NoAnswer, t.name+" holds no model"+map[Claim]string{
			"":                " in a form that quietplant reads",
			ClaimsSatisfiable: ", although the solver claims that there is one",
			ClaimsUnknown:     ": the solver gave up",
		}[r.Claim]
	}
	return &r
}
