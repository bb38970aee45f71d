package linear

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
	"github.com/quietplant/quietplant/internal/linalg"
	"github.com/quietplant/quietplant/internal/testenv"
)

// planted draws uniform constraints that a random assignment satisfies.
func planted(t testing.TB, rng *rand.Rand, rule csp.Rule, n, m int) (*csp.Instance, csp.Assignment) {
	x, order := make(csp.Assignment, n), rng.Perm(n)
	for _, v := range order[:n/2] {
		x[v] = true
	}
	var legs []int32
	for sums := rule.Sums(); len(legs) < m*rule.K(); {
		first, sum := len(legs), sums[rng.IntN(len(sums))]
		for len(legs) < first+rule.K() {
			if v := int32(rng.IntN(n)); x[v] == (len(legs)-first < sum) && !slices.Contains(legs[first:], v) {
				legs = append(legs, v)
			}
		}
	}
	in, err := csp.NewInstance(rule, n, legs)
	if err != nil {
		t.Fatal(err)
	}
	return in, x
}

// backtrack lists the solutions without any algebra, by trying the variables in the order of the constraints.
func backtrack(in *csp.Instance) (solutions []string) {
	var order []int32
	for _, v := range in.Legs() {
		if !slices.Contains(order, v) {
			order = append(order, v)
		}
	}
	for v := range int32(in.N()) {
		if !slices.Contains(order, v) {
			order = append(order, v)
		}
	}
	x, ones, set, incidence := make(csp.Assignment, in.N()), make([]int, in.M()), make([]int, in.M()), in.Incidence()
	var try func(i int)
	try = func(i int) {
		if i == len(order) {
			solutions = append(solutions, x.String())
			return
		}
		for value := range 2 {
			possible := true
			x[order[i]] = value == 1
			for _, a := range incidence.Of(order[i]) {
				ones[a], set[a] = ones[a]+value, set[a]+1
				possible = possible && in.Rule().Mask()>>ones[a]&(2<<(in.Rule().K()-set[a])-1) != 0
			}
			if possible {
				try(i + 1)
			}
			for _, a := range incidence.Of(order[i]) {
				ones[a], set[a] = ones[a]-value, set[a]-1
			}
		}
	}
	try(0)
	return solutions
}

// enumerate lists the solutions with their complements, and checks that counting agrees.
func enumerate(t *testing.T, s *Space, threads int) (solutions []string) {
	t.Helper()
	var mu sync.Mutex
	var visited, counted uint64
	job := engine.Job{Threads: threads, Progress: func(float64) {}, Add: func(count uint64) {
		mu.Lock()
		defer mu.Unlock()
		counted += count
	}}
	err := s.Enumerate(t.Context(), job)
	job.Visit = func(x csp.Assignment) {
		mu.Lock()
		defer mu.Unlock()
		if visited, solutions = visited+1, append(solutions, x.String()); s.in.Rule().Symmetric() {
			solutions = append(solutions, x.Complement().String())
		}
	}
	if err = errors.Join(err, s.Enumerate(t.Context(), job)); err != nil || counted != visited {
		t.Fatalf("counted %d and visited %d: %v", counted, visited, err)
	}
	if count, known := s.Count(); known && count.Int64() != int64(len(solutions)) {
		t.Fatalf("Count is %v, but %d solutions were listed", count, len(solutions))
	}
	return solutions
}

// compare checks the space that New chooses, and that of every prime that it might have chosen.
func compare(t *testing.T, in *csp.Instance, want []string) (screened bool) {
	t.Helper()
	chosen, err := New(t.Context(), in, 2)
	if err != nil {
		t.Fatal(err)
	}
	spaces := []*Space{chosen}
	plan, fields, _ := prepare(in)
	for _, field := range fields {
		if field != chosen.field {
			s, err := newSpace(t.Context(), in, plan, field, 1)
			if err != nil {
				t.Fatal(err)
			}
			spaces = append(spaces, s)
		}
	}
	slices.Sort(want)
	for i, s := range spaces {
		if got := slices.Sorted(slices.Values(enumerate(t, s, 3-i))); !slices.Equal(got, want) {
			t.Fatalf("%v modulo %d, N = %d, legs %v: %d solutions, want %d",
				in.Rule(), s.field.Prime(), in.N(), in.Legs(), len(got), len(want))
		}
	}
	_, known := chosen.Count()
	return !known && len(chosen.search().sieve.screens) > 0
}

func TestAgainstBruteForce(t *testing.T) {
	rng, trials := rand.New(rand.NewPCG(1, 2)), 600
	if testing.Short() {
		trials = 60
	}
	for trials > 0 {
		rule := testenv.RandomRule(rng, 1+rng.IntN(10))
		if rule.Modulus() == 1 {
			continue
		}
		n := rule.K() + rng.IntN(13-rule.K())
		in := testenv.RandomInstance(rng, rule, n, rng.IntN(1+rng.IntN(2*n)))
		var want []string
		for _, x := range testenv.BruteForce(in) {
			want = append(want, x.String())
		}
		compare(t, in, want)
		trials--
	}
}

func TestDeepTreesAgainstBacktracking(t *testing.T) {
	cases := []struct {
		rule string
		n, m int
	}{
		{"2-in-4", 48, 30}, {"1-in-3", 60, 43}, {"3-in-6", 32, 14}, {"1-or-4-in-5", 32, 16}, {"1-or-5-in-6", 34, 17},
		{"1-or-6-in-7", 32, 15}, {"1-or-7-in-8", 30, 12}, {"1-or-8-in-9", 30, 13}, {"1-or-9-in-10", 28, 10},
		{"1-or-3-in-6", 26, 10}, {"1-in-17", 36, 18}, {"2-in-9", 34, 17}, {"1-or-14-in-15", 32, 15},
	}
	rng, screened := rand.New(rand.NewPCG(3, 4)), 0
	if testing.Short() {
		cases = cases[3:6]
	}
	for _, c := range cases {
		in, _ := planted(t, rng, csp.MustParseRule(c.rule), c.n, c.m)
		if compare(t, in, backtrack(in)) {
			screened++
		}
	}
	if screened < len(cases)/2 {
		t.Errorf("only %d cases were deep enough for a sieve", screened)
	}
}

func TestLargeInstancesKeepThePlantedSolution(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, rule := range []string{"0010100", "010010010", "odd-in-6", "1-or-6-in-7", "3-in-6"} {
		in, x := planted(t, rng, csp.MustParseRule(rule), 1500, 2500)
		s, err := New(t.Context(), in, 0)
		if err != nil {
			t.Fatal(err)
		}
		solutions := enumerate(t, s, 2)
		if !slices.Contains(solutions, x.String()) || s.Dimension() > 8 || s.Seconds(t.Context()) > 1 {
			t.Errorf("%s: %d solutions in %d dimensions", rule, len(solutions), s.Dimension())
		}
	}
}

func TestStopsAtTheFirstSolution(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for rule, n := range map[string]int{"odd-in-6": 6000, "0010100": 120} {
		in, _ := planted(t, rng, csp.MustParseRule(rule), n, n/3)
		s, err := New(t.Context(), in, 0)
		if err != nil || s.Dimension() < n-n/3 {
			t.Fatal(rule, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		visits := 0
		err = s.Enumerate(ctx, engine.Job{Threads: 1, Progress: func(float64) {}, Visit: func(x csp.Assignment) {
			if visits++; csp.Check(in, x) != nil {
				t.Errorf("%s: not a solution", rule)
			}
			cancel()
		}})
		if cancel(); !errors.Is(err, context.Canceled) || visits != 1 {
			t.Errorf("%s: %d visits, and the error %v", rule, visits, err)
		}
	}
}

func TestKernelsAgree(t *testing.T) {
	const size, words = 5, 12
	rng, tables := rand.New(rand.NewPCG(11, 12)), make([]lanes, size*screensPerWord*words)
	for i := range tables {
		for w := range leafWords {
			tables[i][w] = rng.Uint64() | rng.Uint64() | rng.Uint64()
		}
	}
	for trial := range 100 {
		indices := make([]uint64, 1+trial%words)
		for i := range screensPerWord * len(indices) {
			indices[i/8] |= rng.Uint64N(size) << (i % 8 * 8)
		}
		for _, kind := range kernel.Available() {
			got, want := tables[0], tables[0]
			if intersect(kind, &got, tables, size, indices) != intersectPortable(&want, tables, size, indices) || got != want {
				t.Fatalf("the %v kernel leaves %x, want %x", kind, got, want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	unsuited, _ := planted(t, rng, csp.MustParseRule("01001010"), 20, 5)
	if _, err := New(t.Context(), unsuited, 1); err == nil || !math.IsInf(SetupSeconds(unsuited), 1) {
		t.Error("a rule without a congruence was accepted")
	}
	huge, _ := csp.NewInstance(csp.MustParseRule("odd-in-3"), csp.MaxN, []int32{0, 1, 2})
	if _, err := New(t.Context(), huge, 1); !errors.Is(err, linalg.ErrTooLarge) || !math.IsInf(SetupSeconds(huge), 1) {
		t.Errorf("a huge instance gave %v", err)
	}
	loose, _ := planted(t, rng, csp.MustParseRule("2-in-4"), 1000, 500)
	s, err := New(t.Context(), loose, 1)
	if err != nil || !math.IsInf(s.Seconds(t.Context()), 1) || s.Enumerate(t.Context(), engine.Job{}) == nil {
		t.Errorf("a space of 500 dimensions was searched, or gave %v", err)
	}
}
