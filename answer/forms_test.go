package answer_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/quietplant/quietplant/answer"
	"github.com/quietplant/quietplant/csp"
)

// small has 01100 as its only solution, so an answer that is read in the wrong order or sign is invalid.
// Its sixth variable is in no constraint.
func small(tb testing.TB) *csp.Instance {
	tb.Helper()
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 6, []int32{0, 1, 3, 0, 2, 3, 1, 3, 4, 0, 2, 4, 0, 1, 4})
	if err != nil {
		tb.Fatal(err)
	}
	return in
}

func verify(tb testing.TB, p *answer.Problem, text string) *answer.Report {
	tb.Helper()
	report, err := p.Verify(strings.NewReader(text), "a.txt", answer.Options{})
	if err != nil {
		tb.Fatalf("%q: %v", text, err)
	}
	return report
}

const sampleSet = `{"type": "SampleSet", "sample_data": {}, "vectors": {"num_occurrences": {"data": [1]}}, `

var valid = map[answer.Form][]string{
	answer.Competition: {
		"c v 1 2\ns SATISFIABLE\nv -1 2 3\nc between\nv -4 -5 6 0\n",
		"v -1 2 3 -4 -5 \ns SATISFIABLE\n",
		"v 3 2 -1 -5 -4 7 -9000000 0\n",
		"v -1 2 3\n-4 -5 0\nv\n",
		"12 34\nv -x1 x2 x3\nv -x4 ~x5\ns OPTIMUM FOUND\n",
		"s SATISFIABLE\nv -1 2 3 -4 -5 0\ns UNSATISFIABLE\n",
	},
	answer.Literals: {
		"SAT\n-1 2 3 -4 -5 0\n", "-1 2\n3 -4 -5 6\n0\n", "| 1 0 |\nrestarts : 1\nSATISFIABLE\nSAT\n-1\n2 3 -4 -5 0\n",
	},
	answer.Values: {
		"Optimal - objective value 0.0\n  1 x2  1  0\n  2 x3  0.9999999  0\n",
		"solution status: optimal solution found\nobjective value: 0\nx2 1 (obj:0)\nx3 1 (obj:0)\n",
		"Model status\nOptimal\n\n# Primal solution values\nFeasible\n# Columns 5\nx1 0\nx2 1\nx3 1\nx4 -0\nx5 1e-12\n" +
			"# Rows 1\nc1 1\n\n# Dual solution values\nFeasible\n# Columns 5\nx1 0.5\n# Basis\n",
		"x1 = 0\nx2=1\nx3 = true\nx4 = 0\nx5 = 0\n",
	},
	answer.MiniZinc: {
		"x = [0, 1, 1, 0, 0, 1];\n----------\n==========\n",
		"% log\nx = array1d(1..6, [false, true,\n true, false, false,\n false]);\n",
		"{\n  \"x\" : [0, 1, 1, 0, 0, 0]\n}\n----------\n",
	},
	answer.SMT: {
		"sat\n((x1 false)\n (x2 true) (x3 true) ; (x1 true)\n (x4 false)\n (x5\n false))\n",
		"sat\n(\n(define-fun x3 () Bool\n true)\n(define-fun x2 () Bool true) (define-fun x1 () Bool false)\n" +
			"(define-fun x4 () Bool false)\n(define-fun x5 () Bool false))\n",
	},
	answer.Bits: {
		"0 1 1 0 0 1\n", "011000\n", "# spins\n-1 +1 1 -1 -1 1\n", "-++--+\n", "x1,x2,x3,x4,x5,x6\n0,1,1,0,0,0\n",
		"[[0. 1. 1. 0. 0. 1.]]\n", "0\n1\n1\n0\n0\n0\n", "011\n000\n", "SAT\n0 1 1 0 0 1\n",
	},
	answer.JSON: {
		sampleSet + `"variable_labels": [5, 3, 1, 2, 4], "sample_packed": true, "sample_data": {"data": [[10]]}}`,
		"log\n" + sampleSet + "\n" +
			`"variable_labels": ["x1", 2, 3, 4, "5"], "sample_packed": false, "sample_data": {"data": [[-1, 1, 1, -1, -1]]}}`,
		`{"seed": "s", "solution": "011000"}`,
	},
}

func TestEveryFormAsPeopleSaveIt(t *testing.T) {
	p := answer.NewProblem(small(t))
	for form, texts := range valid {
		for _, text := range texts {
			windows := strings.ReplaceAll(text, "\n", "\r\n")
			powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
			for _, variant := range []string{
				text, windows, powerShell, "\ufeff" + text, strings.TrimSpace(text), strings.ToUpper(text),
				strings.ReplaceAll(text, "\n", " \n\n\t"),
			} {
				if r := verify(t, p, variant); r.Verdict != answer.Valid || r.Form != form || r.Samples != 1 {
					t.Errorf("%q: got %+v, want one valid %s model", variant, r, form)
				}
			}
		}
	}
}

var notValid = []struct {
	text    string
	verdict answer.Verdict
	reason  string
}{
	{"", answer.NoAnswer, "a.txt is empty"},
	{"s SATISFIABLE\nv\nv 0\n", answer.NoAnswer, "although the solver claims"},
	{"s UNKNOWN\n", answer.NoAnswer, "gave up"},
	{"Objective value: 0.000\n", answer.NoAnswer, "holds no model"},
	{"# Primal solution values\nInfeasible\n", answer.NoAnswer, "holds no model"},
	{"v -1 2 3 4 -5 0\n", answer.Invalid, "constraint 1 is violated: 2 of the variables [1 2 4] are true"},
	{"c\nv 2 3 0\n", answer.Invalid, "a.txt:2: the model is partial: variable 1 has no value"},
	{"v -1 2 3 -4 6 7 8 0\n", answer.Invalid, "variable 5 has no value"},
	{"v -1 2 3 -4 -5\nv 1 0\n", answer.Invalid, "a.txt:2: the model is contradictory: variable 1"},
	{"v -x1 x2 x3 -x4 -x5\nv x1\n", answer.Invalid, "contradictory"},
	{"v -1 2 3 -4 -5 9 8 -9 0\n", answer.Invalid, "contradictory: variable 9"},
	{"v -1 2 3 -4 -5 3 0\n", answer.Invalid, "variable 3 is repeated"},
	{"v -1 2 0\nv 3 -4 -5 0\n", answer.Invalid, "none of the 2 samples"},
	{"v x0 -x1 x2 x3 -x4 -x5\n", answer.Invalid, "no variable 0"},
	{"x2 1\nx3 1\n", answer.Invalid, "partial"},
	{"Optimal - objective value 0\n 1 x2 1 0\n 2 x3 0.5 0\n", answer.Invalid, "a.txt:3: variable 3 has the value 0.5"},
	{"x = [0, 1, 1, 0, 0, 0\n", answer.Invalid, "cut short"},
	{"sat\n((x1 false) (x2 true) (x3 true) (x4 false) (x5 false) (x6", answer.Invalid, "x6 has no value"},
	{"0 1 1 0 0\n", answer.Invalid, "5 values for 6 variables"},
	{"0 1 1 0 0 0 1\n", answer.Invalid, "7 values for 6 variables"},
	{"s UNSATISFIABLE\n", answer.UncheckedUnsat, "not checked"},
	{"UNSAT\n", answer.UncheckedUnsat, ""},
	{"unsat\n(error \"x1 0: model is not available\")\n", answer.UncheckedUnsat, ""},
	{"=====UNSATISFIABLE=====\n", answer.UncheckedUnsat, ""},
	{"Integer infeasible - objective value 0\n 0 x1 0.5 0\n", answer.UncheckedUnsat, ""},
	{"solution status: infeasible\nno solution available\n", answer.UncheckedUnsat, ""},
	{"Model status\nInfeasible\n\n# Primal solution values\nNone\n", answer.UncheckedUnsat, ""},
}

func TestWhatIsNotValid(t *testing.T) {
	p := answer.NewProblem(small(t))
	for _, c := range notValid {
		if r := verify(t, p, c.text); r.Verdict != c.verdict || !strings.Contains(r.Reason, c.reason) {
			t.Errorf("%q: got %s: %s; want %s: %s", c.text, r.Verdict, r.Reason, c.verdict, c.reason)
		}
	}
}

func TestUnreadableAnswersNameTheLine(t *testing.T) {
	p := answer.NewProblem(small(t))
	for text, want := range map[string]string{
		"c\nv -1 2 three 0\n":                    `a.txt:2: "three" is not a literal`,
		"0 1 1 0 0 0\nNaN 1 1 0 0 0\n":           `a.txt:2: "nan" is neither`,
		"v 99999999999 0\n":                      "out of range",
		"011000\n0 1 1 0 0 2.5\n":                `a.txt:2: "2.5" is neither a bit nor a spin`,
		"0 1 1 0 0 0\n-1 1 1 -1 -1 1\n":          "a.txt:2: both 0 and -1",
		"x2,x1,x3,x4,x5,x6\n0,1,1,0,0,0":         "a.txt:1: column 1 is headed x2",
		"\n" + sampleSet:                         "a.txt:2: the JSON that starts here is damaged or cut short",
		sampleSet + `"variable_labels": [0, 1]}`: "they count from 1",
	} {
		_, err := p.Verify(strings.NewReader(text), "a.txt", answer.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnAmbiguousAnswerNeedsItsForm(t *testing.T) {
	p := answer.NewProblem(small(t))
	for text, form := range map[string]answer.Form{
		"1 2 3 4 5 6\n0 1 1 0 0 0\n":     answer.Literals,
		"v -1 2 3 -4 -5 0\nx1 1\nx2 0\n": answer.Competition,
	} {
		if _, err := p.Verify(strings.NewReader(text), "a", answer.Options{}); !errors.Is(err, answer.ErrAmbiguous) {
			t.Errorf("%q: got %v", text, err)
		}
		if r, err := p.Verify(strings.NewReader(text), "a", answer.Options{Form: form}); err != nil || r.Form != form {
			t.Errorf("%q as %s: got %+v, %v", text, form, r, err)
		}
	}
}

// A valid verdict on the same text for two instances with no solution in common would be a false one.
func FuzzVerify(f *testing.F) {
	for _, texts := range valid {
		for _, text := range texts {
			f.Add(text)
		}
	}
	for _, c := range notValid {
		f.Add(c.text)
	}
	in := small(f)
	opposite, err := csp.NewInstance(in.Rule().Complement(), in.N(), in.Legs())
	if err != nil {
		f.Fatal(err)
	}
	p, q := answer.NewProblem(in), answer.NewProblem(opposite)
	planted := csp.Assignment{false, true, true, false, false, false}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := p.Verify(strings.NewReader(text), "a", answer.Options{Planted: planted})
		if err != nil {
			return
		}
		other, judged := verify(t, q, text), 0
		for _, bin := range r.Histogram {
			judged += bin.Samples
		}
		if judged+r.Malformed != r.Samples || r.Successes+other.Successes > judged || r.Verdict == answer.UncheckedUnsat {
			t.Errorf("inconsistent reports %+v and %+v", r, other)
		}
		if (r.Verdict == answer.Valid) != (r.Overlap != nil && r.Overlap.Best > 0.8 && r.Successes > 0) {
			t.Errorf("the verdict does not fit the overlap: %+v", r)
		}
	})
}
