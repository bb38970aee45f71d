package certify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

func spec(rule string, n int, degrees string) ensemble.Spec {
	d, err := theory.ParseDegrees(degrees)
	if err != nil {
		panic(err)
	}
	return ensemble.Spec{Rule: csp.MustParseRule(rule), N: n, Degrees: d}
}

func TestCertifiedMeansUnique(t *testing.T) {
	redrawn, seeds := 0, 8
	if testing.Short() {
		seeds = 2
	}
	for _, c := range []struct {
		spec      ensemble.Spec
		solutions int
	}{
		{spec("2-in-4", 12, "3"), 2}, {spec("2-in-4", 13, "poisson:2.8"), 2}, {spec("1-in-3", 12, "3"), 1},
		{spec("01001010", 14, "5"), 1}, {spec("odd-in-3", 12, "3"), 1},
	} {
		for seed := range seeds {
			result, err := Generate(t.Context(), c.spec, fmt.Sprint(seed), Options{Threads: 1 + seed%2})
			if err != nil {
				t.Fatal(c.spec, err)
			}
			if n := len(testenv.BruteForce(result.Instance)); n != c.solutions || result.Key.Unique != ensemble.Certified {
				t.Errorf("%v: %d solutions, %s", c.spec, n, result.Key.Unique)
			}
			again, _, err := ensemble.Generate(t.Context(), result.Key.Spec, result.Key.Seed, 1)
			if err != nil || !slices.Equal(again.Legs(), result.Instance.Legs()) {
				t.Errorf("%v: the key gives another instance: %v", c.spec, err)
			}
			redrawn += result.Tries - 1
		}
	}
	if redrawn == 0 {
		t.Error("no instance was ever rejected")
	}
}

func TestOutOfBudgetKeepsTheInstanceUnchecked(t *testing.T) {
	result, err := Generate(t.Context(), spec("2-in-4", 2000, "3"), "0", Options{Budget: 20 * time.Millisecond})
	if !errors.Is(err, ErrOutOfBudget) || result.Key.Unique != ensemble.Unchecked ||
		csp.Check(result.Instance, result.Key.Solution) != nil {
		t.Errorf("got %v", err)
	}
}

func TestFailures(t *testing.T) {
	unplanted := spec("2-in-4", 20, "3")
	unplanted.Random = true
	for _, c := range []struct {
		spec ensemble.Spec
		want error
	}{
		{unplanted, ErrHopeless},
		{spec("2-in-4", 400, "2"), ErrHopeless},
		{spec("2-in-4", 8, "1"), ErrOutOfTries},
	} {
		result, err := Generate(t.Context(), c.spec, "0", Options{Tries: 5})
		if !errors.Is(err, c.want) || result.Key != nil {
			t.Errorf("%v: got %v, want %v", c.spec, err, c.want)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := Generate(ctx, spec("2-in-4", 2000, "3"), "0", Options{Budget: time.Hour})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the caller's own deadline gave %v", err)
	}
}

func TestCountMustFindThePlantedSolution(t *testing.T) {
	result, err := Generate(t.Context(), spec("2-in-4", 40, "3"), "0", Options{})
	if err != nil {
		t.Fatal(err)
	}
	wrong := result.Key.Solution
	wrong[0] = !wrong[0]
	if unique, err := isUnique(t.Context(), result.Instance, wrong, Options{}); unique || err == nil {
		t.Errorf("got %v, %v", unique, err)
	}
}

func TestLargestNFitsItsTime(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many estimates")
	}
	const seconds = 0.05
	s := spec("2-in-4", 100_000, "3")
	n, err := LargestN(t.Context(), s, seconds)
	if s.N = n; err != nil || s.Check() != nil {
		t.Fatalf("got %d, %v", n, err)
	}
	if cost, err := Estimate(t.Context(), s); err != nil || cost < seconds/10 || cost > seconds*10 {
		t.Errorf("N = %d would take %v s (%v)", n, cost, err)
	}
	if n, err := LargestN(t.Context(), spec("2-in-4", 48, "3"), 1000); n != 48 || err != nil {
		t.Errorf("up to 48, got %d, %v", n, err)
	}
}
