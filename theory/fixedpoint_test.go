package theory_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

func TestFixedPointsSolveThePapersEquations(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range size(600, 60) {
		k, l := 2+rng.IntN(csp.MaxK-1), []int{1, 2, 3, 4, 7, 46, 1000}[rng.IntN(7)]
		rule := testenv.RandomRule(rng, k)
		points := theory.FixedPoints(rule, regular(t, l))
		if len(points) == 0 {
			t.Fatalf("%v at %d has no fixed point", rule, l)
		}
		for _, p := range points {
			if p.Message == 0 || p.Message == 1 {
				continue
			}
			what := fmt.Sprintf("%v at %d, ψ = %v", rule, l, p.Message)
			u := math.Pow(p.Message/(1-p.Message), float64(l-1))
			// term(n, shift) is the sum over n variables in eqs. 7, 8, 13, 26 and 27.
			term := func(n, shift int) (sum float64) {
				for r := range n + 1 {
					if rule.Allows(r + shift) {
						sum += math.Exp(logChoose(n, r)) * math.Pow(u, float64(r))
					}
				}
				return sum
			}
			near(t, "eqs. 7–8: "+what, term(k-1, 1)/(term(k-1, 0)+term(k-1, 1)), p.Message, 1e-8)
			odds := u * p.Message / (1 - p.Message)
			near(t, "eq. 9: "+what, p.Occupied, odds/(1+odds), 1e-8)
			entropy := float64(l)/float64(k)*math.Log(term(k, 0)) - float64(l-1)*math.Log1p(odds)
			near(t, "eq. 13: "+what, p.Entropy, entropy, 1e-7)
			near(t, "eq. 28: "+what, p.Lambda, term(k-2, 0)/term(k-1, 0)+u*term(k-2, 2)/term(k-1, 1)-1, 1e-8)
		}
	}
}

// exactFirstMoment is log E[solutions] / N in the configuration model, for counts[l] variables of degree l.
func exactFirstMoment(rule csp.Rule, counts map[int]int) float64 {
	n, variables, constraints := 0, []float64{0}, []float64{0}
	for l, count := range counts {
		for n += count; count > 0; count-- {
			variables = logConvolve(variables, map[int]float64{0: 0, l: 0})
		}
	}
	edges, ways := len(variables)-1, map[int]float64{}
	for _, r := range rule.Sums() {
		ways[r] = logChoose(rule.K(), r)
	}
	for range edges / rule.K() {
		constraints = logConvolve(constraints, ways)
	}
	total := math.Inf(-1)
	for ones, logWays := range constraints {
		total = logAdd(total, logWays+variables[ones]-logChoose(edges, ones))
	}
	return total / float64(n)
}

func logAdd(a, b float64) float64 {
	if math.IsInf(min(a, b), -1) {
		return max(a, b)
	}
	return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
}

// logConvolve multiplies a polynomial by a sparse one. Both hold the logarithms of their coefficients.
func logConvolve(a []float64, b map[int]float64) []float64 {
	var product []float64
	for shift, y := range b {
		for len(product) < len(a)+shift {
			product = append(product, math.Inf(-1))
		}
		for i, x := range a {
			product[i+shift] = logAdd(product[i+shift], x+y)
		}
	}
	return product
}

func TestAnnealedEntropyIsTheExactFirstMoment(t *testing.T) {
	const n = 120
	for _, rule := range []string{"1-in-3", "2-in-4", "010010", "010100", "010010010", "11010", "10010"}[:size(7, 2)] {
		for text, counts := range map[string]map[int]int{"3": {3: n}, "14": {14: n}, "2:0.5,7:0.5": {2: n / 2, 7: n / 2}} {
			rule := csp.MustParseRule(rule)
			near(t, rule.String()+" at "+text, theory.AnnealedEntropy(rule, degrees(t, text)),
				exactFirstMoment(rule, counts), 3.0/n)
		}
	}
}

func TestMirrorPoints(t *testing.T) {
	points := theory.FixedPoints(csp.MustParseRule("010010"), regular(t, 3))
	if len(points) != 3 {
		t.Fatalf("%+v", points)
	}
	for i, want := range []float64{0.27639, 0.72361, 0.5} {
		near(t, "occupation", points[i].Occupied, want, 1e-5)
	}
}

func TestPlantingNeedsAFactorizedRule(t *testing.T) {
	for rule, quiet := range map[string]bool{"1-in-3": false, "010010": false, "2-in-4": true, "2-or-5-in-8": true} {
		_, err := theory.Planting(csp.MustParseRule(rule), degrees(t, "poisson:4"))
		if quiet != (err == nil) || quiet == errors.Is(err, theory.ErrNotFactorized) {
			t.Errorf("%s: %v", rule, err)
		}
	}
}

// TestGoldenWeights pins the bits from which instances are drawn. If it fails on one platform only, some product was
// fused; if on all, the generator needs a new version.
func TestGoldenWeights(t *testing.T) {
	hash := sha256.New()
	for _, text := range []string{"2", "3", "5", "46", "poisson:2.2", "poisson:3.4", "poisson:80", "3:0.3,4:0.7"} {
		d := degrees(t, text)
		_, _ = fmt.Fprintln(hash, d.Weights(), d.Mean())
		for _, rule := range []string{"2-in-4", "1-in-3", "010010", "01001010", "10110", "3-or-9-or-20-in-32"} {
			p, err := theory.Planting(csp.MustParseRule(rule), d)
			_, _ = fmt.Fprintln(hash, p.Message, p.Occupied, p.Sums, p.Entropy, p.Lambda, err == nil)
		}
	}
	if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != "50d58751bf3113b2" {
		t.Error(got)
	}
}
