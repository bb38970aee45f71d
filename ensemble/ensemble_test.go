package ensemble

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

// spec reads degrees as a whole number for a regular graph, or in the text form of theory.Degrees.
func spec(rule string, n int, degrees string) Spec {
	s := Spec{Rule: csp.MustParseRule(rule), N: n}
	if err := s.Degrees.UnmarshalText([]byte(degrees)); err != nil {
		panic(err)
	}
	return s
}

func (s Spec) unplanted() Spec {
	s.Random = true
	return s
}

func (s Spec) name() string {
	return fmt.Sprintf("%v,N=%d,%v,random=%v", s.Rule, s.N, s.Degrees, s.Random)
}

// generate also checks all that must hold of any draw.
func generate(t *testing.T, s Spec, seed string, threads int) (*csp.Instance, *Key) {
	t.Helper()
	in, key, err := Generate(t.Context(), s, seed, threads)
	if err != nil {
		t.Fatalf("%s, seed %s: %v", s.name(), seed, err)
	}
	if s.Random != (key.Solution == nil) || !s.Random && csp.Check(in, key.Solution) != nil {
		t.Fatalf("%s, seed %s: the key does not solve the instance", s.name(), seed)
	}
	return in, key
}

func checkDegrees(t *testing.T, s Spec, in *csp.Instance) {
	t.Helper()
	allowed := s.Degrees.Weights()
	for _, found := range theory.DegreesOf(in).Weights() {
		if !slices.ContainsFunc(allowed, func(w theory.Weight) bool { return w.Degree == found.Degree }) {
			t.Fatalf("%s: a variable has degree %d", s.name(), found.Degree)
		}
	}
}

func TestRandomSpecs(t *testing.T) {
	rng := testRand("specs")
	drawn, total := 0, scaled(1200)
	for i := range total {
		k := 1 + rng.IntN(1+rng.IntN(csp.MaxK))
		degrees := []string{
			fmt.Sprint(1 + rng.IntN(1+rng.IntN(50))),
			fmt.Sprint("poisson:", 2+4*rng.Float64()),
			fmt.Sprintf("%d:0.7,%d:0.3", 1+rng.IntN(4), 5+rng.IntN(12)),
		}[rng.IntN(3)]
		s := spec(testenv.RandomRule(rng, k).Vector(), k+rng.IntN(1+rng.IntN(100)), degrees)
		s.Random = rng.IntN(4) == 0
		err := s.Check()
		if size, ok := errors.AsType[*SizeError](err); ok {
			s.N = size.Above
		} else if errors.Is(err, theory.ErrNotFactorized) {
			continue
		}
		in, _ := generate(t, s, fmt.Sprint(i), 1)
		checkDegrees(t, s, in)
		drawn++
	}
	if drawn < total/2 {
		t.Errorf("only %d of %d specs were drawn", drawn, total)
	}
}

func TestDenseAndExtremeSpecs(t *testing.T) {
	for _, s := range []Spec{
		spec("0010100", 6, "46"), spec("0010100", 9, "46"), spec("0010100", 600, "46"), spec("16-in-32", 34, "16"),
		spec("odd-in-32", 34, "64"), spec("2-in-4", 8, "10000"), spec("1-in-32", 64, "3"), spec("10100", 400, "30"),
		spec("2-in-4", 40, "poisson:300"), spec("2-in-4", 3000, "2:0.99,500:0.01"), spec("01", 1, "1"),
		spec("1-in-3", 4, "3").unplanted(), spec("1-in-3", 9000, "poisson:3").unplanted(),
	} {
		in, _ := generate(t, s, "0", 0)
		checkDegrees(t, s, in)
	}
}

func TestEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, s := range []Spec{spec("2-in-4", 20, "3"), spec("0010100", 30_000, "4")} {
		if _, _, err := Generate(ctx, s, "0", 0); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", s.name(), err)
		}
	}
}
