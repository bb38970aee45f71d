package testenv

import (
	"math/rand/v2"

	"github.com/quietplant/quietplant/csp"
)

// RandomRule returns a rule on k variables, locked or not, that allows at least one sum.
func RandomRule(rng *rand.Rand, k int) csp.Rule {
	sums := make([]int, 1+rng.IntN(1+rng.IntN(k+1)))
	for i := range sums {
		sums[i] = rng.IntN(k + 1)
	}
	return must(csp.NewRule(k, sums...))
}

// RandomInstance returns m independent uniform constraints on n ≥ K variables, so degrees 0 and 1 occur.
func RandomInstance(rng *rand.Rand, rule csp.Rule, n, m int) *csp.Instance {
	var legs []int32
	for range m {
		for _, v := range rng.Perm(n)[:rule.K()] {
			legs = append(legs, int32(v))
		}
	}
	return must(csp.NewInstance(rule, n, legs))
}

// BruteForce lists the solutions by trying all 2^N assignments.
func BruteForce(in *csp.Instance) []csp.Assignment {
	var solutions []csp.Assignment
	x := make(csp.Assignment, in.N())
	for code := range 1 << in.N() {
		for v := range x {
			x[v] = code>>v&1 == 1
		}
		if csp.Check(in, x) == nil {
			solutions = append(solutions, append(csp.Assignment{}, x...))
		}
	}
	return solutions
}

func must[T csp.Rule | *csp.Instance](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
