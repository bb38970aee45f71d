package theory_test

import (
	"iter"
	"math"
	"strconv"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

func degrees(t *testing.T, text string) theory.Degrees {
	t.Helper()
	d, err := theory.ParseDegrees(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func regular(t *testing.T, l int) theory.Degrees { return degrees(t, strconv.Itoa(l)) }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %.12g, want %.12g ± %.2g", what, got, want, tolerance)
	}
}

func size(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

func lockedRules(maxK int) iter.Seq[csp.Rule] {
	return func(yield func(csp.Rule) bool) {
		for k := 1; k <= maxK; k++ {
			for rule := range theory.LockedRules(k) {
				if !yield(rule) {
					return
				}
			}
		}
	}
}

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

func logChoose(n, r int) float64 { return logFactorial(n) - logFactorial(r) - logFactorial(n-r) }
