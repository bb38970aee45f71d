package theory_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

func TestVerdictInTheCorners(t *testing.T) {
	for _, c := range []struct{ rule, degrees, phase, solutions, reason string }{
		{"2-in-4", "2", "easy-sparse", "many", "reinforced"},
		{"2-in-4", "3", "hard", "single", "0.25 N"},
		{"2-in-4", "4", "marginal", "single", "exactly on l_l"},
		{"2-in-4", "5", "easy-dense", "single", "elimination also"},
		{"2-in-4", "poisson:2.5", "easy-sparse", "many", ""},
		{"2-in-4", "poisson:2.7", "hard", "many", ""},
		{"2-in-4", "poisson:3", "hard", "few", ""},
		{"2-in-4", "poisson:3.44", "easy-dense", "few", ""},
		{"2-in-4", "3:0.5,4:0.5", "hard", "single", ""},
		{"2-in-4", "2:0.6,3:0.4", "marginal", "many", "exactly on l_d"},
		{"2-in-4", "3:0.99,40:0.01", "easy-dense", "single", "very unequal"},
		{"2-in-4", "1:0.01,3:0.99", "not-locked", "unknown", "degree below 2"},
		{"2-in-4", "0:0.01,3:0.99", "not-locked", "many", "degree below 2"},
		{"1-in-3", "3", "marginal", "single", "elimination"},
		{"1-in-5", "poisson:3", "not-factorized", "unknown", "not balanced"},
		{"010010", "3", "hard", "many", ""},
		{"010010", "3:0.5,4:0.5", "not-factorized", "unknown", ""},
		{"2-or-5-in-8", "poisson:6", "hard", "few", ""},
		{"0010100", "5", "hard", "many", ""},
		{"0010100", "6", "easy-linear", "single", "modulo 2"},
		{"0010100", "5:0.5,7:0.5", "easy-linear", "single", ""},
		{"0010100", "2:0.75,20:0.25", "unknown", "many", "below l_d and yet above l_s"},
		{"001010100", "3:0.99,510:0.01", "unknown", "unknown", "as many linear equations"},
		{"010010010", "8", "easy-linear", "single", "modulo 3"},
		{"01001010", "40", "hard", "single", "no linear equation"},
		{"01001010", "87", "easy-dense", "single", ""},
		{"0101010010", "9", "hard", "single", "few until N nears 4100"},
		{"odd-in-4", "3", "easy-linear", "many", "XOR"},
		{"odd-in-4", "4", "easy-linear", "unknown", "XOR"},
		{"1-in-2", "3", "easy-linear", "single", "XOR"},
		{"110", "3", "trivial", "many", "false"},
		{"1-in-1", "3", "trivial", "unknown", "true"},
		{"odd-in-5", "3", "trivial", "many", "true"},
		{"0110", "3", "not-locked", "many", "two sums in a row"},
	} {
		v := theory.Assess(csp.MustParseRule(c.rule), degrees(t, c.degrees))
		if string(v.Phase) != c.phase || string(v.Solutions) != c.solutions || !strings.Contains(v.Reason, c.reason) ||
			v.Hard != (c.phase == "hard") {
			t.Errorf("%v: got %s, %s: %v", c, v.Phase, v.Solutions, v)
		}
	}
}

func requireFinite(t *testing.T, v theory.Verdict) {
	t.Helper()
	if _, err := json.Marshal(v); err != nil || strings.Contains(v.String(), "NaN") {
		t.Fatalf("%#v: %v", v, err)
	}
}

func TestVerdictIsSoundAndBlindToMirrors(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	graphs := strings.Fields("1 2 3 6 31 1000 10000 poisson:2 poisson:4.5 poisson:1000 2:0.1,9:0.9 0:0.2,1:0.3,5:0.5")
	for range size(400, 40) {
		rule, d := testenv.RandomRule(rng, 1+rng.IntN(csp.MaxK)), degrees(t, graphs[rng.IntN(len(graphs))])
		v, mirror := theory.Assess(rule, d), theory.Assess(rule.Complement(), d)
		requireFinite(t, v)
		near(t, fmt.Sprint(rule, " at ", d), mirror.Entropy, v.Entropy, 1e-10*d.Mean())
		if v.Phase != mirror.Phase || v.Solutions != mirror.Solutions {
			t.Errorf("%v at %v: %v, but mirrored: %v", rule, d, v, mirror)
		}
		linear := rule.Parity() || rule.Modulus() != 1 && d.Mean() >= float64(rule.K())
		if v.Hard && (!rule.Locked() || rule.Trivial() || linear || !v.Factorized) {
			t.Errorf("%v at %v: %v", rule, d, v)
		}
	}
}

func TestVerdictAgreesWithBeliefPropagation(t *testing.T) {
	for _, c := range [][2]string{
		{"010010", "4"}, {"0010100", "55"}, {"1-in-5", "3"}, {"2-in-4", "5"}, {"01001010", "12"},
		{"2-or-5-in-8", "poisson:6"}, {"010010010", "7"}, {"3-in-6", "4:0.5,5:0.5"}, {"3-in-6", "4:0.5,8:0.5"},
	}[:size(9, 2)] {
		spec := ensemble.Spec{Rule: csp.MustParseRule(c[0]), N: 3000, Degrees: degrees(t, c[1])}
		_, spec.N = spec.Nearest()
		in, key, err := ensemble.Generate(t.Context(), spec, "verdict", 1)
		if err != nil {
			t.Fatal(err)
		}
		end, err := bp.Run(t.Context(), in, bp.Options{Start: bp.Uniform(0.1), Threads: 1, Tolerance: 1e-5, MaxSweeps: 500})
		if err != nil {
			t.Fatal(err)
		}
		v, overlap := theory.Assess(spec.Rule, spec.Degrees), end.Overlap(key.Solution)
		if v.Hard != end.Uniform() || (v.Phase == theory.PhaseDense) != (overlap == 1) {
			t.Errorf("%v is %s, but BP ends with overlap %v, uniform %v", c, v.Phase, overlap, end.Uniform())
		}
	}
}

func TestDefaultDegree(t *testing.T) {
	for rule, want := range map[string]int{"2-in-4": 3, "3-in-6": 4, "4-in-8": 5, "1-in-5": 3, "01001010": 6} {
		if got, err := theory.DefaultDegree(csp.MustParseRule(rule)); got != want {
			t.Errorf("%s: %d, %v", rule, got, err)
		}
	}
	for _, rule := range []string{"1-in-3", "odd-in-4", "odd-in-32", "0010100", "0110", "1001", "1-in-2", "01"} {
		_, err := theory.DefaultDegree(csp.MustParseRule(rule))
		if !errors.Is(err, theory.ErrNoDefaultDegree) {
			t.Fatalf("%s: %v", rule, err)
		}
		words := strings.Fields(err.Error())
		if _, err := theory.DefaultDegree(csp.MustParseRule(words[len(words)-1])); err != nil {
			t.Errorf("%s: the suggestion fails: %v", rule, err)
		}
	}
}

func TestSingleProbabilityOfPoissonTwoInFour(t *testing.T) {
	for mean, want := range map[string]float64{"2.8": 0, "3": 0.824, "3.2": 0.890, "3.6": 0.953} {
		v := theory.Assess(csp.MustParseRule("2-in-4"), degrees(t, "poisson:"+mean))
		near(t, mean, v.SingleProbability, want, 0.0006)
	}
}

func TestSingleProbabilityByCounting(t *testing.T) {
	trials := size(400, 20)
	for _, c := range []struct {
		rule, degrees string
		n             int
	}{
		{"2-in-4", "poisson:3.2", 100},
		{"0010100", "2:0.5,14:0.5", 300}, // here two variables of equal value can flip together
		{"odd-in-4", "2:0.55,10:0.45", 600},
	} {
		spec := ensemble.Spec{Rule: csp.MustParseRule(c.rule), N: c.n, Degrees: degrees(t, c.degrees)}
		single := 0.0
		for trial := range trials {
			in, _, err := ensemble.Generate(t.Context(), spec, strconv.Itoa(trial), 1)
			if err != nil {
				t.Fatal(err)
			}
			count, err := exact.Count(t.Context(), in, exact.Options{Limit: 3, Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			if count.Complete {
				single++
			}
		}
		want := theory.Assess(spec.Rule, spec.Degrees).SingleProbability
		t.Logf("%s: counted %.3f, predicted %.3f", c.rule, single/float64(trials), want)
		near(t, c.rule, single/float64(trials), want, 3.5*math.Sqrt(want*(1-want)/float64(trials)))
	}
}
