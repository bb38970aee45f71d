package answer_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/answer"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/testenv"
)

func export(t *testing.T, in *csp.Instance, f format.Format, options format.Options) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "instance"+f.Extension())
	if err := format.WriteFile(t.Context(), path, in, f, options); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, path string) *answer.Problem {
	t.Helper()
	p, err := answer.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func loadText(t *testing.T, text string) (*answer.Problem, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f.cnf")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return answer.Load(path)
}

// allModels prints every assignment of n variables.
func allModels(n int) string {
	var text strings.Builder
	for code := range 1 << n {
		text.WriteString("v")
		for v := range n {
			fmt.Fprintf(&text, " %d", (v+1)*(2*(code>>v&1)-1))
		}
		text.WriteString(" 0\n")
	}
	return text.String()
}

// Auxiliary variables are determined, so there are as many valid models with them as without.
func TestValidModelsAreExactlyTheSolutions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		in := testenv.RandomInstance(rng, testenv.RandomRule(rng, 2+rng.IntN(3)), 6, 1+rng.IntN(2))
		solutions := testenv.BruteForce(in)
		for _, f := range []format.Format{format.Occ, format.CNF, format.XNF, format.OPB} {
			options, want := format.Options{}, len(solutions)
			if f != format.Occ && want > 0 && rng.IntN(2) == 0 {
				options.Exclude, want = solutions[0], want-1
				if in.Rule().Symmetric() {
					want--
				}
			}
			p := load(t, export(t, in, f, options))
			for _, n := range []int{in.N(), min(f.Variables(in), 10)} {
				if n != in.N() && n != f.Variables(in) {
					continue
				}
				if got := verify(t, p, allModels(n)).Successes; got != want {
					t.Errorf("%v as %s: %d of the models of %d variables are valid, want %d", in.Rule(), f, got, n, want)
				}
			}
		}
	}
}

func TestAuxiliaryVariablesOfACNF(t *testing.T) {
	in := testenv.RandomInstance(rand.New(rand.NewPCG(1, 2)), csp.MustParseRule("odd-in-11"), 11, 1)
	p, total := load(t, export(t, in, format.CNF, format.Options{})), format.CNF.Variables(in)
	const own = "v 1 -2 -3 -4 -5 -6 -7 -8 -9 -10 -11"
	var text strings.Builder
	for code := range 1 << (total - 11) {
		text.WriteString(own)
		for v := 11; v < total; v++ {
			fmt.Fprintf(&text, " %d", (v+1)*(2*(code>>(v-11)&1)-1))
		}
		text.WriteString(" 0\n")
	}
	if r := verify(t, p, text.String()); r.Samples < 4 || r.Successes != 1 {
		t.Errorf("with every value of the auxiliary variables: %+v", r)
	}
	if r := verify(t, p, own); r.Verdict != answer.Valid {
		t.Errorf("with none: %+v", r)
	}
	if r := verify(t, p, own+" 12 0"); !strings.Contains(r.Reason, "auxiliary variable 13 has no value") {
		t.Errorf("with one: %+v", r)
	}
}

func TestAnyDIMACS(t *testing.T) {
	p, err := loadText(t, "c public\np cnf  2000000000 3 \n1 -2\n4 0\n-1 0\nx2 4 0\n%\n0\n")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"v -1 -2 4 0":  "the model satisfies all 3 clauses",
		"v -1 2 -4 0":  "clause 1 is violated: [1 -2 4], at ",
		"v -1 2 4 0":   "clause 3 is violated: the XOR of [2 4]",
		"v -1 3 4 0":   "variable 2 has no value",
		"v 1 -2 3 4 0": "f.cnf:5",
	} {
		if r := verify(t, p, text); !strings.Contains(r.Reason, want) {
			t.Errorf("%s: got %q, want %q", text, r.Reason, want)
		}
	}
	for text, want := range map[string]string{
		"p cnf 3 2\n1 -2 0\n":                                 "f.cnf:",
		"p cnf 3 2\n1 0\n1 4 0\n":                             "f.cnf:3: variable 4 is outside 1..3",
		"* #variable= 2 #constraint= 1\n+3 x1 +2 x2 >= 1 ;\n": "not an instance as quietplant writes it",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestClaimsOfUnsatisfiabilityAreSettledByProofOnly(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	seen := map[answer.Verdict]int{}
	for range 60 {
		in := testenv.RandomInstance(rng, csp.MustParseRule("2-in-4"), 8, 5+rng.IntN(4))
		solutions, options := testenv.BruteForce(in), format.Options{}
		if len(solutions) > 0 && rng.IntN(2) == 0 {
			options.Exclude, solutions = solutions[0], solutions[2:]
		}
		p, want := load(t, export(t, in, format.CNF, options)), answer.FalseUnsat
		if len(solutions) == 0 {
			want = answer.ConfirmedUnsat
		}
		r := verify(t, p, "s UNSATISFIABLE")
		if err := p.Settle(t.Context(), r, options.Exclude, 1); err != nil || r.Verdict != want {
			t.Errorf("got %+v, %v; want %s", r, err, want)
		}
		seen[want]++
	}
	if len(seen) != 2 {
		t.Errorf("the instances gave only %v", seen)
	}
}

func TestAnUnfinishedSearchSettlesNothing(t *testing.T) {
	p := answer.NewProblem(small(t))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r := verify(t, p, "UNSAT")
	if err := p.Settle(ended, r, make(csp.Assignment, 2), 1); err == nil || r.Verdict != answer.UncheckedUnsat {
		t.Errorf("got %+v, %v", r, err)
	}
	if _ = p.Settle(ended, r, csp.Assignment{1: true, 2: true, 5: false}, 1); r.Verdict != answer.FalseUnsat {
		t.Errorf("with the solution: got %+v", r)
	}
}

func TestManySamples(t *testing.T) {
	p, planted := answer.NewProblem(small(t)), csp.Assignment{1: true, 2: true, 5: false}
	text := `{"type": "SampleSet", "variable_labels": [1, 2, 3, 4, 5, 6], "sample_packed": true,
		"sample_data": {"data": [[6], [0], [2]]}, "vectors": {"num_occurrences": {"data": [90, 4, 6]}}}`
	r, err := p.Verify(strings.NewReader(text), "a", answer.Options{Planted: planted})
	if err != nil {
		t.Fatal(err)
	}
	if want := []answer.Bin{{0, 90}, {2, 6}, {5, 4}}; !slices.Equal(r.Histogram, want) {
		t.Errorf("the histogram is %v, want %v", r.Histogram, want)
	}
	if want := (90 + 4*4./6 + 6*5./6) / 100; math.Abs(r.Overlap.Mean-want) > 1e-12 || r.Overlap.Best != 1 {
		t.Errorf("the overlap is %+v, want a mean of %v", r.Overlap, want)
	}
	if tts := r.TTS99(3); math.Abs(tts.Value-6) > 1e-9 || tts.Low >= 6 || tts.High <= 6 {
		t.Errorf("the TTS99 is %+v, want 6", tts)
	}
	_, err = p.Verify(strings.NewReader(text), "a", answer.Options{Planted: planted.Complement()})
	if !errors.Is(err, answer.ErrOtherSolution) {
		t.Errorf("with another key: %v", err)
	}
}
