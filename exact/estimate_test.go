package exact

import (
	"math/big"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/theory"
)

func regular(t *testing.T, rule string, degree, n int) (*csp.Instance, *ensemble.Key) {
	t.Helper()
	degrees, err := theory.Regular(degree)
	if err != nil {
		t.Fatal(err)
	}
	spec := ensemble.Spec{Rule: csp.MustParseRule(rule), N: n, Degrees: degrees}
	in, key, err := ensemble.Generate(t.Context(), spec, "0", 1)
	if err != nil {
		t.Fatal(err)
	}
	return in, key
}

// Any other engine would need years for each of these.
func TestEachInstanceGetsItsEngine(t *testing.T) {
	for _, c := range []struct {
		rule      string
		degree, n int
		want      Method
	}{
		{"0010100", 7, 1200, Elimination},
		{"010010010", 9, 1200, Elimination},
		{"4-in-8", 6, 200, Lattice},
	} {
		in, key := regular(t, c.rule, c.degree, c.n)
		if cost, err := Estimate(t.Context(), in); err != nil || cost.Method != c.want || cost.Seconds > 5 {
			t.Fatalf("%v: estimated %+v, %v", c, cost, err)
		}
		result, listed := list(t, in, Options{})
		if result.Method != c.want || len(listed) != 2 || !slices.Contains(listed, key.Solution.String()) {
			t.Errorf("%v: got %+v", c, result)
		}
	}
}

func TestParityCountIsAPowerOfTheFreeDimension(t *testing.T) {
	in, _ := regular(t, "odd-in-6", 3, 1200)
	dimension, computed := FreeDimension(t.Context(), in)
	if !computed || dimension < 600 || dimension > 605 {
		t.Fatalf("dimension %d, computed %v", dimension, computed)
	}
	result, err := Count(t.Context(), in, Options{})
	if err != nil || !result.Complete || result.Solutions.Cmp(new(big.Int).Lsh(big.NewInt(1), uint(dimension))) != 0 {
		t.Errorf("got %+v, %v", result, err)
	}
	if x, err := Solve(t.Context(), in, Options{}); err != nil || csp.Check(in, x) != nil {
		t.Errorf("no valid solution: %v", err)
	}
}
