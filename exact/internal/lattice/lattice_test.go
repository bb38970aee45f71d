package lattice

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/testenv"
)

func solutions(t *testing.T, s *Search, threads int) []string {
	t.Helper()
	var mu sync.Mutex
	var found []string
	job := engine.Job{Threads: threads, Progress: func(float64) {}, Visit: func(x csp.Assignment) {
		mu.Lock()
		defer mu.Unlock()
		if found = append(found, x.String()); s.in.Rule().Symmetric() {
			found = append(found, x.Complement().String())
		}
	}}
	if err := s.Enumerate(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	slices.Sort(found)
	return found
}

func newSearch(t *testing.T, in *csp.Instance, kind kernel.Kind) *Search {
	t.Helper()
	s, err := New(t.Context(), in, kind, 2)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// planted draws each constraint from the true and the false variables of a fixed assignment.
func planted(t *testing.T, rng *rand.Rand, r, k, n, m int) (*csp.Instance, csp.Assignment) {
	t.Helper()
	x, ones := make(csp.Assignment, n), n*r/k
	for v := range ones {
		x[v] = true
	}
	var legs []int32
	for range m {
		for _, v := range rng.Perm(ones)[:r] {
			legs = append(legs, int32(v))
		}
		for _, v := range rng.Perm(n - ones)[:k-r] {
			legs = append(legs, int32(ones+v))
		}
	}
	rule, _ := csp.NewRule(k, r)
	in, err := csp.NewInstance(rule, n, legs)
	if err != nil {
		t.Fatal(err)
	}
	return in, x
}

func TestMatchesBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for trial := range 200 {
		k := 1 + rng.IntN(8)
		rule, _ := csp.NewRule(k, rng.IntN(k+1))
		n := k + rng.IntN(13-k)
		in := testenv.RandomInstance(rng, rule, n, 1+rng.IntN(n))
		var want []string
		for _, x := range testenv.BruteForce(in) {
			want = append(want, x.String())
		}
		slices.Sort(want)
		for _, kind := range kernel.Available() {
			if got := solutions(t, newSearch(t, in, kind), 1+trial%2); !slices.Equal(got, want) {
				t.Fatalf("%v on %v %v: got %v, want %v", kind, rule, in.Legs(), got, want)
			}
		}
	}
}

// Wide constraints on many variables give the large numbers and long paths in which rounding could lose a solution.
func TestKeepsThePlantedSolution(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	shapes := [][4]int{{16, 32, 70, 40}, {4, 8, 120, 90}, {1, 20, 100, 50}, {10, 32, 150, 125}, {8, 16, 240, 215}}
	if testing.Short() {
		shapes = shapes[:2]
	}
	for _, shape := range shapes {
		in, x := planted(t, rng, shape[0], shape[1], shape[2], shape[3])
		for _, kind := range kernel.Available() {
			if !slices.Contains(solutions(t, newSearch(t, in, kind), 2), x.String()) {
				t.Errorf("%v lost the solution of %v", kind, shape)
			}
		}
	}
}

func TestFirstSolutionMayLieOutsideTheLikelyPart(t *testing.T) {
	const trials = 60
	rng, missed := rand.New(rand.NewPCG(6, 6)), 0
	for range trials {
		in, _ := planted(t, rng, 6, 12, 48, 28)
		s := newSearch(t, in, kernel.Best())
		found := 0
		job := engine.Job{Threads: 1, Progress: func(float64) {}, Add: func(uint64) { found++ }}
		if s.tree.likely(likelyDeviations).search(t.Context(), job, 0, 0, 1); found == 0 {
			missed++
		}
		ctx, stop := context.WithCancel(t.Context())
		job.First, job.Add = true, func(uint64) { stop() }
		if err := s.Enumerate(ctx, job); !errors.Is(err, context.Canceled) {
			t.Errorf("no solution was reported for %v: %v", in.Legs(), err)
		}
		stop()
	}
	if missed == 0 || missed > trials/2 {
		t.Errorf("the likely part missed %d of %d solutions, want a few", missed, trials)
	}
}

func TestSampleEstimatesTheTree(t *testing.T) {
	in, _ := planted(t, rand.New(rand.NewPCG(4, 4)), 6, 12, 100, 54)
	tree := newSearch(t, in, kernel.Best()).tree
	w := tree.newWalker(t.Context())
	w.walk(tree.root, 0, func(node) {})
	if nodes, _ := tree.sample(t.Context(), 64); w.nodes < 500 || math.Abs(math.Log(nodes/float64(w.nodes))) > 0.7 {
		t.Errorf("estimated %.0f nodes of %d", nodes, w.nodes)
	}
}

func TestStopsWithTheContext(t *testing.T) {
	in, _ := planted(t, rand.New(rand.NewPCG(5, 5)), 2, 4, 80, 20)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s := newSearch(t, in, kernel.Best())
	s.block = maxBlock
	err := s.Enumerate(ctx, engine.Job{Threads: 2, Add: func(uint64) { stop() }, Progress: func(float64) {}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRoundedVectorStaysMarked(t *testing.T) {
	v, large := &vector{[]float64{1}, 1}, &vector{[]float64{1 << 40}, 1 << 40}
	v.add(1<<20, large)
	v.add(-(1 << 20), large)
	if v.measure(); v.exact() {
		t.Errorf("%v passes for exact", v.at)
	}
}
