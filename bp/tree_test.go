package bp

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/testenv"
)

// everyWay runs a test under the sequential schedule, and under the batched one with each kernel.
func everyWay(t *testing.T, test func(*testing.T, Schedule)) {
	t.Run("sequential", func(t *testing.T) { test(t, Sequential) })
	for _, kind := range kernel.Available() {
		t.Run(kind.String(), func(t *testing.T) {
			t.Setenv("QUIETPLANT_KERNEL", kind.String())
			test(t, Batched)
		})
	}
}

func run(tb testing.TB, in *csp.Instance, options Options) *Result {
	tb.Helper()
	result, err := Run(tb.Context(), in, options)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func instance(tb testing.TB, rule csp.Rule, n int, legs ...int32) *csp.Instance {
	tb.Helper()
	in, err := csp.NewInstance(rule, n, legs)
	if err != nil {
		tb.Fatal(err)
	}
	return in
}

// randomTree hangs each constraint on one earlier variable, and leaves the last variable in none.
func randomTree(tb testing.TB, rng *rand.Rand, rule csp.Rule, m int) *csp.Instance {
	var legs []int32
	n := int32(1)
	for range m {
		legs = append(legs, rng.Int32N(n))
		for range rule.K() - 1 {
			legs = append(legs, n)
			n++
		}
	}
	return instance(tb, rule, int(n)+1, legs...)
}

func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func TestTreesAgreeWithBruteForce(t *testing.T) {
	everyWay(t, func(t *testing.T, schedule Schedule) {
		rng := rand.New(rand.NewPCG(1, 2))
		for trial := range 48 {
			rule := testenv.RandomRule(rng, 1+trial%12)
			in := randomTree(t, rng, rule, 11/max(2, rule.K()-1))
			solutions := testenv.BruteForce(in)
			result := run(t, in, Options{Schedule: schedule, Seed: fmt.Sprint(trial), Tolerance: Off, MaxSweeps: 100})
			for v, marginal := range result.Marginals() {
				occupied := 0.0
				for _, x := range solutions {
					if x[v] {
						occupied++
					}
				}
				near(t, fmt.Sprint(rule, " marginal ", v), marginal, occupied/float64(len(solutions)), 2e-5)
			}
			near(t, fmt.Sprint(rule, " entropy"), result.Entropy(), math.Log(float64(len(solutions)))/float64(in.N()), 2e-5)
		}
	})
}

// One constraint alone has binomial marginals, which reach widths that brute force does not.
func TestWideConstraint(t *testing.T) {
	everyWay(t, func(t *testing.T, schedule Schedule) {
		for _, name := range []string{"1-in-32", "9-in-32", "31-in-32", "7-in-19"} {
			rule := csp.MustParseRule(name)
			result := run(t, randomTree(t, rand.New(rand.NewPCG(1, 2)), rule, 1), Options{Schedule: schedule})
			near(t, name, result.Marginals()[0], float64(rule.Sums()[0])/float64(rule.K()), 1e-5)
		}
	})
}
