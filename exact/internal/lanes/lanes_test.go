package lanes

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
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
	for range trials(400) {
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

// regular is a random instance with nearly equal degrees that a random assignment solves.
func regular(t testing.TB, rng *rand.Rand, rule csp.Rule, n, m int) *csp.Instance {
	k, degrees := rule.K(), make([]int, n)
	ones := min(max(int(occupation(rule)*float64(n)), k), n-k) // the first variables are true
	var legs []int32
	for a := 0; a < m || slices.Contains(degrees, 0); a++ {
		sum := rule.Sums()[rng.IntN(len(rule.Sums()))]
		wanted, order := map[bool]int{true: sum, false: k - sum}, rng.Perm(n)
		slices.SortStableFunc(order, func(u, v int) int { return degrees[u] - degrees[v] })
		for _, v := range order {
			if wanted[v < ones]--; wanted[v < ones] >= 0 {
				legs = append(legs, int32(v))
				degrees[v]++
			}
		}
	}
	return instance(t, rule, n, legs)
}

// These trees are too wide for a survey, so they reach the cores, the near window and the sharing of work.
func TestAgainstTrail(t *testing.T) {
	for _, c := range []struct {
		rule string
		n, m int
	}{
		{"01001010", 35, 30}, {"1-in-4", 160, 100}, {"2-in-4", 140, 105}, {"1-in-5", 190, 114}, {"4-in-5", 170, 102},
		{"2-in-5", 90, 66}, {"1-in-6", 180, 90}, {"2-in-6", 80, 50}, {"3-in-6", 66, 44}, {"4-in-8", 48, 30},
		{"1-in-3", 210, 160}, {"011100", 26, 90}, {"odd-in-4", 56, 50}, {"1-in-12", 190, 64}, {"5-in-10", 36, 20},
		{"2-or-7-in-13", 30, 16}, {"1-in-32", 200, 33}, {"2-or-30-in-32", 66, 19},
	} {
		in := regular(t, rand.New(rand.NewPCG(2, 2)), csp.MustParseRule(c.rule), c.n, c.m)
		want := list(t, in, newTrail(in).enumerate, 1)
		if len(want) == 0 {
			t.Fatalf("%s: the planted solution is missing", c.rule)
		}
		agree(t, in, want)
		refined := func(ctx context.Context, job engine.Job) error {
			tree := draft(ctx, in, kernelsFor(kernel.Best()))
			tree.scans = 1100 * tree.cost // worth two more cores
			search(ctx, tree.refine(ctx, in, job.Threads), job, stackBytes)
			return nil
		}
		if got := list(t, in, refined, 2); !slices.Equal(got, want) {
			t.Errorf("%s: listed %d solutions from a refined plan, want %d", c.rule, len(got), len(want))
		}
		if testing.Short() {
			break
		}
	}
}

// A sum of binomials counts one constraint, whatever its size.
func TestOneWideConstraint(t *testing.T) {
	for k := 13; k <= csp.MaxK; k++ {
		rule, err := csp.NewRule(k, 0, 2, k-3, k-1)
		if err != nil {
			t.Fatal(err)
		}
		in := covered(t, rand.New(rand.NewPCG(3, 3)), rule, k, 1)
		for _, kind := range kernel.Available() {
			if got, want := count(t, in, New(in, kind).Enumerate, 2), 1+k*(k-1)/2+k*(k-1)*(k-2)/6+k; got != want {
				t.Errorf("%v, %v: counted %d, want %d", rule, kind, got, want)
			}
		}
	}
}

// path joins n variables, in a random order, by constraints on two.
func path(t *testing.T, rule string, n int) *csp.Instance {
	rng := rand.New(rand.NewPCG(4, 4))
	names := rng.Perm(n)
	var legs []int32
	for _, i := range rng.Perm(n - 1) {
		legs = append(legs, int32(names[i]), int32(names[i+1]))
	}
	return instance(t, csp.MustParseRule(rule), n, legs)
}

func TestCountDoesNotDependOnMemory(t *testing.T) {
	const fibonacci21 = 10946 // the independent sets of a path of 19
	in := path(t, "110", 19)
	for _, kind := range kernel.Available() {
		for _, bytes := range []int{0, 1 << 10, stackBytes} {
			enumerate := func(ctx context.Context, job engine.Job) error {
				tree := draft(ctx, in, kernelsFor(kind))
				tree.scans = 1e6 // worth all the threads
				search(ctx, tree, job, bytes)
				return nil
			}
			if got := count(t, in, enumerate, 4); got != fibonacci21 {
				t.Errorf("%v in %d bytes: counted %d, want %d", kind, bytes, got, fibonacci21)
			}
		}
	}
}

func TestStackWithoutRoomGrowsByOneNodeALevel(t *testing.T) {
	in := path(t, "110", 200)
	w := draft(t.Context(), in, kernelsFor(kernel.Best())).worker
	c, own := crew{job: engine.Job{Add: func(uint64) {}}}, stack{w.root()}
	for range 2000 {
		if c.step(w, &own); own.nodes() > in.N()+1 {
			t.Fatalf("%d nodes wait", own.nodes())
		}
	}
}

func TestLongChainsOfImplications(t *testing.T) {
	for _, n := range []int{trials(mostVariables), trials(50_000)} {
		in := path(t, "1-in-2", n)
		search := New(in, kernel.Best())
		if seconds := search.Seconds(t.Context()); seconds > 5 {
			t.Fatalf("N = %d is expected to take %g s", n, seconds)
		}
		if got := count(t, in, search.Enumerate, 2); got != 2 {
			t.Errorf("N = %d: counted %d, want 2", n, got)
		}
	}
}

// Nearly every branch survives here, so the stack is as deep as it can be.
func TestDeepTreeInBoundedMemory(t *testing.T) {
	for _, n := range []int{trials(2000), trials(50_000)} {
		in := path(t, "110", n)
		ctx, stop := context.WithCancel(t.Context())
		var once sync.Once
		visit := func(x csp.Assignment) {
			once.Do(func() {
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				if err := csp.Check(in, x); err != nil || memory.HeapAlloc > 256<<20 {
					t.Errorf("N = %d: the first solution took %d bytes: %v", n, memory.HeapAlloc, err)
				}
				stop()
			})
		}
		err := New(in, kernel.Best()).Enumerate(ctx, engine.Job{Threads: 2, Visit: visit, Progress: func(float64) {}})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("N = %d: got %v", n, err)
		}
		stop()
	}
}

func TestProgressFollowsTheEstimate(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a long search")
	}
	in := regular(t, rand.New(rand.NewPCG(5, 5)), csp.MustParseRule("2-in-4"), 200, 150)
	var shares []float64
	job := engine.Job{Threads: 1, Add: func(uint64) {}, Progress: func(share float64) { shares = append(shares, share) }}
	if err := New(in, kernel.Best()).Enumerate(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	if len(shares) < 4 || !slices.IsSorted(shares) {
		t.Fatalf("progress was %v", shares)
	}
	// These hold if the estimate is right to a factor of about 2.5.
	if middle, last := shares[len(shares)/3], shares[len(shares)-1]; middle > 0.85 || last < 0.4 || last >= 1 {
		t.Errorf("progress was %v", shares)
	}
}

func TestCancellation(t *testing.T) {
	in := regular(t, rand.New(rand.NewPCG(6, 6)), csp.MustParseRule("2-in-4"), 240, 180)
	search := New(in, kernel.Best())
	for _, early := range []bool{true, false} {
		t.Run(fmt.Sprint("early=", early), func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			if early {
				stop()
			}
			var reports atomic.Int32
			job := engine.Job{Threads: 3, Add: func(uint64) {}, Progress: func(float64) { reports.Add(1); stop() }}
			if err := search.Enumerate(ctx, job); !errors.Is(err, context.Canceled) || reports.Load() > 3 {
				t.Errorf("got %v after %d reports", err, reports.Load())
			}
		})
	}
}

func BenchmarkSmall(b *testing.B) {
	for _, n := range []int{20, 48, 100} {
		in := regular(b, rand.New(rand.NewPCG(7, 7)), csp.MustParseRule("2-in-4"), n, 3*n/4)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				count(b, in, New(in, kernel.Best()).Enumerate, 1)
			}
		})
	}
}
