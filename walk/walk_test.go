package walk

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

var searches = map[string]func(context.Context, *csp.Instance, Options) (Result, error){
	"search": Search, "repair": Repair,
}

func TestSmallInstancesAgainstBruteForce(t *testing.T) {
	for name, search := range searches {
		rng, satisfiable, solved := rand.New(rand.NewPCG(1, 2)), 0, 0
		for trial := range 300 {
			in := testenv.RandomInstance(rng, testenv.RandomRule(rng, 1+rng.IntN(7)), 9, rng.IntN(8))
			got, err := search(t.Context(), in, Options{Seed: fmt.Sprint(trial), MaxSweeps: 300})
			if want := csp.Violated(in, got.Assignment); err != nil || got.Violated != want {
				t.Fatalf("%s, trial %d: %d violated, want %d; error %v", name, trial, got.Violated, want, err)
			}
			if len(testenv.BruteForce(in)) > 0 {
				satisfiable++
			}
			if got.Violated == 0 {
				solved++
			}
		}
		if solved < satisfiable*95/100 {
			t.Errorf("%s solved %d of %d", name, solved, satisfiable)
		}
	}
}

func planted(t *testing.T, rule, degrees string, n int) (*csp.Instance, csp.Assignment) {
	law, err := theory.ParseDegrees(degrees)
	if err != nil {
		t.Fatal(err)
	}
	in, key, err := ensemble.Generate(t.Context(), ensemble.Spec{Rule: csp.MustParseRule(rule), N: n, Degrees: law}, "", 1)
	if err != nil {
		t.Fatal(err)
	}
	return in, key.Solution
}

func TestRepairAloneSolvesSparseInstances(t *testing.T) {
	for _, c := range [][2]string{{"1-in-3", "2"}, {"2-in-4", "poisson:2.3"}, {"0010100", "poisson:2.8"}} {
		in, _ := planted(t, c[0], c[1], 3000)
		const runs = 20
		solved := 0
		for seed := range runs {
			got, err := Repair(t.Context(), in, Options{Seed: fmt.Sprint(seed)})
			if err == nil && csp.Check(in, got.Assignment) == nil {
				solved++
			}
		}
		if solved < runs*4/5 {
			t.Errorf("%v: only %d of %d runs solved it", c, solved, runs)
		}
	}
}

func TestStartIsUsedAndKept(t *testing.T) {
	in, x := planted(t, "2-in-4", "4", 400)
	start := slices.Clone(x)
	start[7] = !start[7]
	for name, search := range searches {
		got, err := search(t.Context(), in, Options{Start: start, Noise: 0.001})
		if err != nil || got.Assignment.Distance(x) != 0 || start.Distance(x) != 1 {
			t.Errorf("%s: %d violated, error %v", name, got.Violated, err)
		}
	}
}

func TestLimitsOnAHardInstance(t *testing.T) {
	in, _ := planted(t, "2-in-4", "3", 1000)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, search := range searches {
		got, err := search(t.Context(), in, Options{MaxSweeps: 20})
		if err != nil || got.Violated == 0 || got.Sweeps < 20 || got.Sweeps > 22 {
			t.Errorf("%s: %d violated after %d sweeps, error %v", name, got.Violated, got.Sweeps, err)
		}
		if _, err := search(ended, in, Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
		for _, options := range []Options{{MaxSweeps: -1}, {Noise: 2}, {Start: csp.Assignment{true}}} {
			if _, err := search(t.Context(), in, options); err == nil {
				t.Errorf("%s accepts %+v", name, options)
			}
		}
	}
}
