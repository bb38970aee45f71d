package exact

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/testenv"
)

func sortedText(solutions []csp.Assignment) []string {
	texts := make([]string, len(solutions))
	for i, x := range solutions {
		texts[i] = x.String()
	}
	slices.Sort(texts)
	return texts
}

func list(t *testing.T, in *csp.Instance, options Options) (Result, []string) {
	t.Helper()
	var solutions []csp.Assignment
	options.Visit = func(x csp.Assignment) { solutions = append(solutions, x) }
	result, err := Count(t.Context(), in, options)
	if err != nil {
		t.Fatal(err)
	}
	return result, sortedText(solutions)
}

// Sparse random constraints give several parts and unused variables.
func TestCountListAndSolveMatchBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 600 {
		rule := testenv.RandomRule(rng, 1+rng.IntN(5))
		in := testenv.RandomInstance(rng, rule, rule.K()+rng.IntN(8), rng.IntN(7))
		want := sortedText(testenv.BruteForce(in))
		options := Options{Threads: 1 + trial%3}
		counted, err := Count(t.Context(), in, options)
		if err != nil || !counted.Complete || counted.Solutions.Int64() != int64(len(want)) {
			t.Fatalf("%v %v: counted %+v, %v; want %d", rule, in.Legs(), counted, err, len(want))
		}
		if _, got := list(t, in, options); !slices.Equal(got, want) {
			t.Fatalf("%v %v: listed %v, want %v", rule, in.Legs(), got, want)
		}
		x, err := Solve(t.Context(), in, options)
		if errors.Is(err, ErrUnsatisfiable) != (len(want) == 0) || len(want) > 0 && !slices.Contains(want, x.String()) {
			t.Fatalf("%v %v: solved with %v, %v", rule, in.Legs(), x, err)
		}
		options.Limit = 1 + rng.Uint64N(uint64(len(want)+2))
		checkLimit(t, in, options, want)
	}
}

func checkLimit(t *testing.T, in *csp.Instance, options Options, all []string) {
	t.Helper()
	want, complete := min(len(all), int(options.Limit)), len(all) < int(options.Limit)
	listed, got := list(t, in, options)
	counted, err := Count(t.Context(), in, options)
	for _, result := range []Result{listed, counted} {
		if err != nil || result.Solutions.Int64() != int64(want) || result.Complete != complete {
			t.Fatalf("limit %d of %d: %+v, %v", options.Limit, len(all), result, err)
		}
	}
	wrong := slices.ContainsFunc(got, func(x string) bool { return !slices.Contains(all, x) })
	if wrong || len(got) != want || len(slices.Compact(got)) != want {
		t.Fatalf("limit %d: listed %v of %v", options.Limit, got, all)
	}
}

func TestPartsMultiply(t *testing.T) {
	const parts, unused = 500, 70
	legs := make([]int32, 4*parts)
	for i := range legs {
		legs[i] = int32(i)
	}
	in, err := csp.NewInstance(csp.MustParseRule("2-in-4"), len(legs)+unused, legs)
	if err != nil {
		t.Fatal(err)
	}
	want := new(big.Int).Exp(big.NewInt(6), big.NewInt(parts), nil)
	want.Lsh(want, unused)
	if got, err := Count(t.Context(), in, Options{}); err != nil || !got.Complete || got.Solutions.Cmp(want) != 0 {
		t.Fatalf("got %+v, %v", got, err)
	}

	// The listing would never end, so only the context can stop it.
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	got, err := Count(ctx, in, Options{Visit: func(csp.Assignment) { stop() }})
	if !errors.Is(err, context.Canceled) || got.Complete {
		t.Fatalf("an interrupted listing gave complete = %v, %v", got.Complete, err)
	}
}
