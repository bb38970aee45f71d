package theory_test

import (
	"math"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

// The comparison with every entry of Tables 3 and 4 is in package experiment/paper, which holds the printed values.

func TestThresholdsThatThePaperLeavesOpen(t *testing.T) {
	for _, c := range []struct {
		rule  string
		want  float64
		exact bool
	}{{"010100", 112, false}, {"0101000", 77, false}, {"001010100", 568, true}, {"16-in-32", 32, true}} {
		got, exact := theory.FirstDegree(theory.Phases(csp.MustParseRule(c.rule)).Regular.Spinodal)
		if got != c.want || exact != c.exact {
			t.Errorf("%s: L_l = %v (exact %v), want %v (%v)", c.rule, got, exact, c.want, c.exact)
		}
	}
	near(t, "c_l", theory.PoissonParameter(theory.Phases(csp.MustParseRule("001010100")).Poisson.Spinodal), 567, 1e-9)
}

func TestFirstOrderLossOfBalance(t *testing.T) {
	rule := csp.MustParseRule("010010010")
	d := theory.Phases(rule)
	near(t, "regular", d.Regular.BalanceLost, 12.5, 0.5)
	near(t, "Poisson", d.Poisson.BalanceLost, 11.5, 0.5)
	if !d.Regular.LosesBalance() || !math.IsNaN(d.Poisson.Spinodal) {
		t.Errorf("the instability should come after the loss of balance: %+v", d)
	}
	for text, want := range map[string]bool{"12": true, "13": false, "poisson:11": true, "poisson:12": false} {
		if got := theory.Balanced(rule, degrees(t, text)); got != want {
			t.Errorf("balanced at %s: %v", text, got)
		}
	}
}

func TestSatisfiabilityThresholdIsEquation21(t *testing.T) {
	for k := 3; k <= csp.MaxK; k++ {
		for r := 1; r < k; r++ {
			rule, _ := csp.NewRule(k, r)
			p := float64(r) / float64(k)
			want := 1 / (1 + logChoose(k, r)/(float64(k)*(p*math.Log(p)+(1-p)*math.Log(1-p))))
			near(t, rule.String(), theory.Phases(rule).Regular.Satisfiable, want, 1e-10)
		}
	}
}

func TestWindowsAgreeWithTheVerdict(t *testing.T) {
	for rule := range lockedRules(size(8, 5)) {
		if rule.Trivial() && rule.K() > 4 {
			continue
		}
		d := theory.Phases(rule)
		for l := 2; l <= 110 && (l < 12 || rule.Modulus() == 1); l++ {
			v, x := theory.Assess(rule, regular(t, l)), float64(l)
			inside := func(w theory.Window) bool { return w.From <= x && x <= w.To }
			if v.Hard != inside(d.Regular.Hard) ||
				(v.Hard && v.Solutions == theory.SolutionsSingle) != inside(d.Regular.Single) {
				t.Fatalf("%v at %d: %v, but %+v", rule, l, v, d.Regular)
			}
		}
		for mean := 2.01; mean < 13; mean += 0.43 {
			g, _ := theory.Poisson(mean)
			if v, w := theory.Assess(rule, g), d.Poisson.Hard; v.Hard != (w.From < mean && mean < w.To) {
				t.Fatalf("%v at mean %v: %v, but %+v", rule, mean, v, w)
			}
		}
	}
}

func TestLockedRulesListsEachOnce(t *testing.T) {
	const k = 10
	listed := map[csp.Rule]int{}
	for rule := range theory.LockedRules(k) {
		if listed[rule]++; !rule.Symmetric() {
			listed[rule.Complement()]++
		}
	}
	const fibonacci13 = 233 // the strings of 11 bits with no two 1s in a row
	if len(listed) != fibonacci13-1 {
		t.Errorf("%d rules", len(listed))
	}
	for rule, times := range listed {
		if !rule.Locked() || rule.K() != k || times != 1 {
			t.Errorf("%v is listed %d times", rule, times)
		}
	}
}
