package theory_test

import (
	"fmt"
	"math"
	"math/bits"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

// exactSecondMoment is log E[pairs of solutions] in the configuration model, with counts[l] variables of degree l,
// where each solution has the given number of true edges and both of them are true on the shared ones.
func exactSecondMoment(rule csp.Rule, counts map[int]int, ones, shared int) float64 {
	type tally [3]int // the edges true in both solutions, in the first only, and in the second only
	want := tally{shared, ones - shared, ones - shared}
	times := func(product, factor map[tally]float64) map[tally]float64 {
		next := map[tally]float64{}
		for a, x := range product {
			for b, y := range factor {
				if sum := (tally{a[0] + b[0], a[1] + b[1], a[2] + b[2]}); sum[0] <= want[0] && max(sum[1], sum[2]) <= want[1] {
					next[sum] += x * y
				}
			}
		}
		return next
	}
	edges, variables := 0, map[tally]float64{{}: 1}
	for l, count := range counts {
		for edges += l * count; count > 0; count-- {
			variables = times(variables, map[tally]float64{{}: 1, {l, 0, 0}: 1, {0, l, 0}: 1, {0, 0, l}: 1})
		}
	}
	one, constraints := map[tally]float64{}, map[tally]float64{{}: 1}
	for a := range uint(1) << rule.K() {
		for b := range uint(1) << rule.K() {
			if rule.Allows(bits.OnesCount(a)) && rule.Allows(bits.OnesCount(b)) {
				one[tally{bits.OnesCount(a & b), bits.OnesCount(a &^ b), bits.OnesCount(b &^ a)}]++
			}
		}
	}
	for range edges / rule.K() {
		constraints = times(constraints, one)
	}
	matchings := logFactorial(edges) - logFactorial(shared) - 2*logFactorial(want[1]) - logFactorial(edges-ones-want[1])
	return math.Log(variables[want]) + math.Log(constraints[want]) - matchings
}

func TestSecondMomentIsTheLimitOfExactMoments(t *testing.T) {
	for _, c := range []struct {
		rule, degrees string
		counts        map[int]int // of the smallest instance
		occupied, t   float64
	}{
		{"2-in-4", "3", map[int]int{3: 16}, 0.5, 0.75},
		{"1-in-3", "3", map[int]int{3: 12}, 1.0 / 3, 0.5},
		{"0010100", "3", map[int]int{3: 16}, 0.5, 0.75},
		{"2-in-4", "2:0.5,4:0.5", map[int]int{2: 8, 4: 8}, 0.5, 0.75},
	}[:size(4, 2)] {
		rule := csp.MustParseRule(c.rule)
		// log E = s·N + a·log N + b + O(1/N), so the sizes N, 2N and 4N give s.
		var logs [3]float64
		var n int
		for i := range logs {
			counts, edges := map[int]int{}, 0
			n = 0
			for l, count := range c.counts {
				counts[l] = count << i
				n, edges = n+counts[l], edges+l*counts[l]
			}
			ones := math.Round(c.occupied * float64(edges))
			logs[i] = exactSecondMoment(rule, counts, int(ones), int(math.Round(c.t*ones)))
		}
		near(t, c.rule+" at "+c.degrees, theory.SecondMoment(rule, degrees(t, c.degrees), c.t),
			(logs[2]-2*logs[1]+logs[0])/float64(n/4), 0.004)
	}
}

func TestEquation19IsAnUpperBound(t *testing.T) {
	rule := csp.MustParseRule("2-in-4")
	bound, _ := theory.SecondMomentBound(rule, 3, 0.9)
	near(t, "eq. 19", bound, -0.10620, 1e-5)
	near(t, "true curve", theory.RegularSecondMoment(rule, 3, 0.9), -0.10712, 1e-5)
	for _, name := range []string{"1-in-3", "2-in-3", "2-in-5", "4-in-8", "16-in-32", "1-in-32"} {
		rule := csp.MustParseRule(name)
		for step := range 21 {
			overlap := float64(step) / 20
			bound, err := theory.SecondMomentBound(rule, 3.5, overlap)
			if got := theory.RegularSecondMoment(rule, 3.5, overlap); err != nil || !(got <= bound+1e-9) {
				t.Errorf("%s at t = %v: %v is above eq. 19, %v (%v)", name, overlap, got, bound, err)
			}
		}
	}
	if _, err := theory.SecondMomentBound(csp.MustParseRule("0010100"), 3, 0.5); err == nil {
		t.Error("eq. 19 took a rule with two sums")
	}
}

func TestSecondMomentAtItsLandmarks(t *testing.T) {
	for rule := range lockedRules(size(7, 4)) {
		for _, text := range []string{"3", "5", "1000", "poisson:3.5"} {
			d := degrees(t, text)
			p, err := theory.Planting(rule, d)
			if err != nil || rule.Trivial() {
				continue
			}
			what, tolerance := fmt.Sprintf("%v at %s", rule, text), 1e-9*d.Mean()
			near(t, "independent: "+what, theory.SecondMoment(rule, d, p.Occupied), 2*p.Entropy, tolerance)
			near(t, "identical: "+what, theory.PlantedFirstMoment(rule, d, 1), 0, tolerance)
		}
	}
}

// TestNoDistantSolutionsAboveThreshold checks what the verdict assumes of regular and Poisson graphs.
func TestNoDistantSolutionsAboveThreshold(t *testing.T) {
	for rule := range lockedRules(size(7, 4)) {
		d := theory.Phases(rule)
		if rule.Trivial() || rule.K() == 2 {
			continue
		}
		graphs := []theory.Degrees{regular(t, int(d.Regular.Satisfiable+1e-6)+1)}
		if g, err := theory.Poisson(d.Poisson.Satisfiable + 0.001); err == nil {
			graphs = append(graphs, g)
		}
		for _, g := range graphs {
			for overlap := 0.02; overlap < 1; overlap += 0.06 {
				if s := theory.PlantedFirstMoment(rule, g, overlap); !(s < 0) {
					t.Errorf("%v at %v, t = %v: %v", rule, g, overlap, s)
				}
			}
		}
	}
}
