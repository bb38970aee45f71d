package lanes

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/testenv"
)

type enumerator func(context.Context, engine.Job) error

// covered is a random instance less the variables that are in no constraint.
func covered(t testing.TB, rng *rand.Rand, rule csp.Rule, n, m int) *csp.Instance {
	legs, names := slices.Clone(testenv.RandomInstance(rng, rule, n, m).Legs()), map[int32]int32{}
	for i, v := range legs {
		if _, named := names[v]; !named {
			names[v] = int32(len(names))
		}
		legs[i] = names[v]
	}
	return instance(t, rule, len(names), legs)
}

func instance(t testing.TB, rule csp.Rule, n int, legs []int32) *csp.Instance {
	in, err := csp.NewInstance(rule, n, legs)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// list returns the sorted solutions, with the complements that an engine leaves out.
func list(t *testing.T, in *csp.Instance, enumerate enumerator, threads int) []string {
	var solutions []string
	var lock sync.Mutex
	visit := func(x csp.Assignment) {
		lock.Lock()
		defer lock.Unlock()
		solutions = append(solutions, x.String())
		if in.Rule().Symmetric() {
			solutions = append(solutions, x.Complement().String())
		}
	}
	if err := enumerate(t.Context(), engine.Job{Threads: threads, Visit: visit, Progress: func(float64) {}}); err != nil {
		t.Fatal(err)
	}
	slices.Sort(solutions)
	return solutions
}

func count(t testing.TB, in *csp.Instance, enumerate enumerator, threads int) int {
	var total atomic.Uint64
	job := engine.Job{Threads: threads, Add: func(n uint64) { total.Add(n) }, Progress: func(float64) {}}
	if err := enumerate(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	if in.Rule().Symmetric() {
		return 2 * int(total.Load())
	}
	return int(total.Load())
}

// agree checks every kernel at several numbers of threads.
func agree(t *testing.T, in *csp.Instance, want []string) {
	t.Helper()
	for _, kind := range kernel.Available() {
		search := New(in, kind)
		for _, threads := range []int{1, 3} {
			if got := list(t, in, search.Enumerate, threads); !slices.Equal(got, want) {
				t.Fatalf("%v on %v, %v, %d threads: listed %d solutions, want %d",
					in.Rule(), in.Legs(), kind, threads, len(got), len(want))
			}
		}
		if got := count(t, in, search.Enumerate, 2); got != len(want) {
			t.Fatalf("%v on %v, %v: counted %d, want %d", in.Rule(), in.Legs(), kind, got, len(want))
		}
	}
}

func trials(full int) int {
	if testing.Short() {
		return full / 5
	}
	return full
}

func TestAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range trials(600) {
		k := 1 + rng.IntN(11)
		n := k + rng.IntN(13-k)
		in := covered(t, rng, testenv.RandomRule(rng, k), n, 1+rng.IntN(1+rng.IntN(2*n)))
		var want []string
		for _, x := range testenv.BruteForce(in) {
			want = append(want, x.String())
		}
		slices.Sort(want)
		if got := list(t, in, newTrail(in).enumerate, 1); !slices.Equal(got, want) {
			t.Fatalf("%v on %v: the trail listed %d solutions, want %d", in.Rule(), in.Legs(), len(got), len(want))
		}
		agree(t, in, want)
	}
}
