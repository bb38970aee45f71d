package solve

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

func generate(t *testing.T, rule, degrees string, n int, random bool, seed string) *csp.Instance {
	t.Helper()
	law, err := theory.ParseDegrees(degrees)
	if err != nil {
		t.Fatal(err)
	}
	spec := ensemble.Spec{Rule: csp.MustParseRule(rule), N: n, Degrees: law, Random: random}
	_, spec.N = spec.Nearest()
	in, _, err := ensemble.Generate(t.Context(), spec, seed, 1)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func mustSolve(t *testing.T, in *csp.Instance, options Options) Result {
	t.Helper()
	result, err := Solve(t.Context(), in, options)
	if err != nil {
		t.Fatal(err)
	}
	if (result.Status == Satisfiable) != (result.Solution != nil && csp.Check(in, result.Solution) == nil) {
		t.Fatalf("%s with the solution %v", result.Status, result.Solution)
	}
	return result
}

func TestMethodsAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 100 {
		in := testenv.RandomInstance(rng, testenv.RandomRule(rng, 1+rng.IntN(8)), 10, rng.IntN(12))
		want := Unsatisfiable
		if len(testenv.BruteForce(in)) > 0 {
			want = Satisfiable
		}
		for _, method := range Methods() {
			got := mustSolve(t, in, Options{Method: method, MaxSweeps: 50, Seed: fmt.Sprint(trial)}).Status
			if complete := method == Auto || method == Exact; complete && got != want || !complete && got == Unsatisfiable {
				t.Errorf("trial %d: %s says %s of a %s instance", trial, method, got, want)
			}
		}
	}
}

func TestAutoNeedsNoHint(t *testing.T) {
	for _, c := range []struct {
		rule, degrees string
		n             int
		random        bool
		status        Status
		method        Method // empty for any
	}{
		{"2-in-4", "poisson:2.43", 5000, false, Satisfiable, Reinforce},
		{"2-in-4", "poisson:3.7", 5000, false, Satisfiable, BP},
		{"1-or-4-in-6", "16", 1500, false, Satisfiable, BP}, // a minor uniform point lies near ½
		{"1-in-3", "2", 3000, false, Satisfiable, Walk},
		{"2-in-4", "3", 120, false, Satisfiable, Exact},
		{"2-in-4", "4", 60, true, Unsatisfiable, Exact},
		{"0010100", "7", 600, false, Satisfiable, Exact},
		{"odd-in-4", "4", 1000, false, Satisfiable, Exact},
		{"01110", "poisson:6", 2000, true, Satisfiable, ""},
		{"00101", "9", 2000, true, Satisfiable, Walk},
		{"1-in-4", "0:0.1,1:0.3,2:0.4,3:0.2", 2000, true, Satisfiable, ""},
	} {
		got := mustSolve(t, generate(t, c.rule, c.degrees, c.n, c.random, "auto"), Options{})
		if got.Status != c.status || c.method != "" && got.Method != c.method {
			t.Errorf("%+v: %s by %s", c, got.Status, got.Method)
		}
	}
}

// Under these rules a single run often leaves the uniform point on the wrong side.
func TestBPRestartsAfterChaos(t *testing.T) {
	for trial := range 5 {
		for _, c := range [][2]string{{"2-in-5", "6"}, {"1-in-3", "4"}} {
			in := generate(t, c[0], c[1], 900, false, fmt.Sprint(trial))
			if got := mustSolve(t, in, Options{Method: BP}); got.Status != Satisfiable {
				t.Errorf("%v, trial %d: %s after %d sweeps", c, trial, got.Status, got.Sweeps)
			}
		}
	}
}

// A dense instance gets loops, and paths between leaves, whose variables can all flip together. BP cannot decide them.
func TestBPFinishesLoops(t *testing.T) {
	dense := generate(t, "2-in-4", "6", 200, false, "loops")
	x := mustSolve(t, dense, Options{Method: BP}).Solution
	var byValue [2][]int32
	for v, value := range x {
		if value {
			byValue[1] = append(byValue[1], int32(v))
		} else {
			byValue[0] = append(byValue[0], int32(v))
		}
	}
	legs, n := dense.Legs(), int32(dense.N())
	for i := 0; i < 40; i, n = i+4, n+5 {
		legs = append(legs, byValue[0][i], byValue[1][i], n, n+1, byValue[0][i+1], byValue[1][i+1], n, n+1)
		legs = append(legs, byValue[0][i+2], byValue[1][i+2], n+2, n+3, byValue[0][i+3], byValue[1][i+3], n+3, n+4)
	}
	in, err := csp.NewInstance(dense.Rule(), int(n), legs)
	if err != nil {
		t.Fatal(err)
	}
	repaired := 0
	for seed := range 20 {
		got := mustSolve(t, in, Options{Method: BP, Seed: fmt.Sprint(seed)})
		if got.Status != Satisfiable {
			t.Fatalf("seed %d: %s", seed, got.Status)
		}
		repaired += min(1, csp.Violated(in, got.Beliefs.Assignment()))
	}
	if repaired == 0 {
		t.Error("rounding alone always did, so the repair was not tested")
	}
}

func TestAutoPassesOverBPAtAHub(t *testing.T) {
	var legs []int32
	for a := range int32(bp.MaxDegree + 1) {
		legs = append(legs, 0, 2*a+1, 2*a+2)
	}
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 2*bp.MaxDegree+3, legs)
	if err != nil {
		t.Fatal(err)
	}
	if got := mustSolve(t, in, Options{}); got.Status != Satisfiable {
		t.Error(got.Status)
	}
}

func TestCancellationAndBudgets(t *testing.T) {
	in := generate(t, "2-in-4", "3", 1000, false, "hard")
	for _, method := range Methods() {
		ctx, cancel := context.WithCancel(t.Context())
		if method == Walk || method == Exact {
			cancel()
		}
		got, err := Solve(ctx, in, Options{Method: method, Progress: func(Method, float64) { cancel() }})
		if cancel(); !errors.Is(err, context.Canceled) || got.Status != Unknown {
			t.Errorf("%s: %s, error %v", method, got.Status, err)
		}
	}
	for _, method := range []Method{BP, Reinforce, Walk} {
		got := mustSolve(t, in, Options{Method: method, MaxSweeps: 40, Tolerance: bp.Off})
		if got.Status != Unknown || max(got.Sweeps, got.WalkSweeps)/2 != 20 {
			t.Errorf("%s: %s after %d and %d sweeps", method, got.Status, got.Sweeps, got.WalkSweeps)
		}
	}
}
