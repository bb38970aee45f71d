package ensemble

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

// possibleByHand tries every number of true variables, and every total of sums that so many allow.
func possibleByHand(rule csp.Rule, n, degree int) bool {
	k := rule.K()
	if n < k || n*degree%k != 0 {
		return false
	}
	for ones := range n + 1 {
		reached := []bool{true}
		for range n * degree / k {
			next := make([]bool, len(reached)+k)
			for total, ok := range reached {
				for sum := max(0, k-(n-ones)); ok && sum <= min(k, ones); sum++ {
					next[total+sum] = next[total+sum] || rule.Allows(sum)
				}
			}
			reached = next
		}
		if reached[ones*degree] {
			return true
		}
	}
	return false
}

func TestRegularSizesAreDecidedExactly(t *testing.T) {
	rng := testRand("sizes")
	for range scaled(200) {
		rule, degree := testenv.RandomRule(rng, 1+rng.IntN(10)), 1+rng.IntN(9)
		last := 0
		for n := 1; n <= 24; n++ {
			s := spec(rule.Vector(), n, fmt.Sprint(degree))
			size, refused := errors.AsType[*SizeError](s.Check())
			if refused == possibleByHand(rule, n, degree) {
				t.Fatalf("%s: refused is %v", s.name(), refused)
			}
			if !refused {
				last = n
			} else if size.Below != last || size.Above <= n || size.Above <= 24 && !possibleByHand(rule, size.Above, degree) {
				t.Fatalf("%s: %v", s.name(), size)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		spec Spec
		want string
	}{
		{spec("2-in-4", 201, "3"), "sizes are 200 and 204"},
		{spec("2-in-4", 201, "4"), "sizes are 200 and 202"},
		{spec("2-in-4", 400_000_001, "4"), "sizes are 400000000 and 400000002"},
		{spec("2-in-4", 2, "4"), "needs 4 different variables; the nearest possible size is 4"},
		{spec("2-in-4", -8, "3"), "size is 4"},
		{spec("2-in-4", 201, "3").unplanted(), "sizes are 200 and 204"},
		{spec("2-in-4", 1_000_001, "3:0.5,7:0.5"), "sizes are 1000000 and 1000004"},
		{spec("2-in-4", 1_000_001, "4:0.5,12:0.5"), "sizes are 1000000 and 1000002"},
		{spec("2-in-4", 5, "3:0.999999999,4:0.000000001"), "too seldom"},
		{spec("2-in-4", 1<<40, "3"), "past the limit"},
		{spec("2-in-4", 400_000_000, "6"), "past the limit of 333333333"},
		{Spec{N: 4}, "needs a rule"},
	} {
		_, _, drawErr := Generate(t.Context(), c.spec, "0", 1)
		for _, err := range []error{c.spec.Check(), drawErr} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", c.spec.name(), err, c.want)
			}
		}
	}
	if err := spec("1-in-3", 90, "poisson:3").Check(); !errors.Is(err, theory.ErrNotFactorized) {
		t.Errorf("loud planting: %v", err)
	}
}

func TestDegreesFollowTheirLaw(t *testing.T) {
	s := spec("2-in-4", 200_000, "poisson:3.5")
	in, _ := generate(t, s, "0", 0)
	counts, expected := make([]float64, 10), make([]float64, 10)
	for _, degree := range in.Degrees() {
		counts[min(int(degree)-2, 9)]++
	}
	for _, w := range s.Degrees.Weights() {
		expected[min(w.Degree-2, 9)] += w.Share * float64(s.N)
	}
	if p := chiSquare(counts, expected); p < significance || p > 1-significance {
		t.Errorf("p = %g: %v for %.0f", p, counts, expected)
	}
}
