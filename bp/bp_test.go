package bp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

func planted(tb testing.TB, rule, degrees string, n int, seed string) (*csp.Instance, csp.Assignment) {
	tb.Helper()
	law, err := theory.ParseDegrees(degrees)
	if err != nil {
		tb.Fatal(err)
	}
	spec := ensemble.Spec{Rule: csp.MustParseRule(rule), N: n, Degrees: law}
	_, spec.N = spec.Nearest()
	in, key, err := ensemble.Generate(tb.Context(), spec, seed, 1)
	if err != nil {
		tb.Fatal(err)
	}
	return in, key.Solution
}

func TestKernelsAgreeSweepBySweep(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, k := range []int{1, 2, 3, 4, 5, 6, 7, 8, 12, 17, 32} {
		in := testenv.RandomInstance(rng, testenv.RandomRule(rng, k), 150*k, 333)
		var want *Result
		for _, kind := range kernel.Available() {
			t.Setenv("QUIETPLANT_KERNEL", kind.String())
			got := run(t, in, Options{Start: Uniform(0.5), Damping: 0.3, MaxSweeps: 2})
			if want == nil {
				want = got
			}
			what := fmt.Sprint(kind, " at ", in.Rule())
			near(t, what+": change", got.Change, want.Change, 1e-3)
			marginals, worst := want.Marginals(), 0.0
			for v, marginal := range got.Marginals() {
				worst = max(worst, math.Abs(marginal-marginals[v]))
			}
			near(t, what+": difference of marginals", worst, 0, 2e-3)
		}
	}
}

func TestUniformPointAgreesWithTheory(t *testing.T) {
	everyWay(t, func(t *testing.T, schedule Schedule) {
		for _, c := range [][2]string{
			{"2-in-4", "poisson:2.6"}, {"1-in-5", "3"}, {"010100", "4"}, {"01001010", "5"}, {"6-in-12", "4"},
		} {
			in, _ := planted(t, c[0], c[1], 400, "uniform")
			want, err := theory.Planting(in.Rule(), theory.DegreesOf(in))
			if err != nil {
				t.Fatal(err)
			}
			got := run(t, in, Options{Schedule: schedule, Start: Uniform(0.3)})
			if !got.Converged || !got.Uniform() {
				t.Fatalf("%v: converged %v, uniform %v", c, got.Converged, got.Uniform())
			}
			near(t, c[0]+" marginal", got.Marginals()[0], want.Occupied, 1e-4)
			near(t, c[0]+" entropy", got.Entropy(), want.Entropy, 1e-4)
		}
	})
}

// The planted point is stable against noise above l_d = 2.513 only, and holds one solution.
func TestPlantedStart(t *testing.T) {
	everyWay(t, func(t *testing.T, schedule Schedule) {
		in, x := planted(t, "2-in-4", "3", 1000, "planted")
		got := run(t, in, Options{Schedule: schedule, Start: Planted(x, 0.05)})
		if !got.Converged || got.Overlap(x) != 1 || got.Overlap(x.Complement()) != 1 || got.Uniform() {
			t.Errorf("converged %v, overlap %v", got.Converged, got.Overlap(x))
		}
		near(t, "entropy", got.Entropy(), 0, 1e-4)
		near(t, "polarization", got.Polarization(), 1, 1e-4)
		in, x = planted(t, "2-in-4", "poisson:2.2", 1000, "planted")
		got = run(t, in, Options{Schedule: schedule, Start: Planted(x, 0.05)})
		near(t, "polarization below l_d", got.Polarization(), 0, 1e-4)
	})
}

// l_l is 3.434. Each schedule must fail on one side of it and succeed on the other, on the same instances.
func TestSchedulesPutTheTransitionInTheSamePlace(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second or two")
	}
	const trials = 4
	for mean, above := range map[string]bool{"3.25": false, "3.62": true} {
		var found [2]int
		for trial := range trials {
			in, x := planted(t, "2-in-4", "poisson:"+mean, 3000, fmt.Sprint(trial))
			for _, schedule := range []Schedule{Batched, Sequential} {
				options := Options{Schedule: schedule, Start: Uniform(0.2), Tolerance: 1e-4, MaxSweeps: 600}
				if run(t, in, options).Overlap(x) > 0.95 {
					found[schedule]++
				}
			}
		}
		if above && min(found[0], found[1]) < trials-1 || !above && max(found[0], found[1]) > 0 {
			t.Errorf("at mean %s the schedules found %v of %d", mean, found, trials)
		}
	}
}

func TestDefaultRuleWaitsForASlowEscape(t *testing.T) {
	in, x := planted(t, "2-in-4", "poisson:3.6", 5000, "slow")
	hasty := run(t, in, Options{Start: Uniform(0.001), Tolerance: 0.002})
	patient := run(t, in, Options{Start: Uniform(0.001)})
	if hasty.Overlap(x) > 0.7 || patient.Overlap(x) < 0.99 {
		t.Errorf("overlap %v with the paper's rule and %v with the default", hasty.Overlap(x), patient.Overlap(x))
	}
	rule := stoppingRule{}
	for sweep := range 200 {
		if rule.met(1e-8 * math.Pow(1.01, float64(sweep))) {
			t.Fatal("a tiny but growing change was taken for convergence")
		}
	}
}

func TestFactorized(t *testing.T) {
	for _, c := range []struct {
		rule, degrees string
		want          bool
	}{{"2-in-4", "poisson:2.8", true}, {"1-in-5", "3", true}, {"1-in-5", "poisson:2.5", false}} {
		law, _ := theory.ParseDegrees(c.degrees)
		spec := ensemble.Spec{Rule: csp.MustParseRule(c.rule), N: 1000, Degrees: law, Random: true}
		in, _, err := ensemble.Generate(t.Context(), spec, "factorized", 1)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Factorized(t.Context(), in, Options{}); got != c.want || err != nil {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

// checkNumbers compares each total with the sum of the logarithms of its messages.
func checkNumbers(t *testing.T, r *Result, tolerance float64) {
	t.Helper()
	s := r.state
	want := make([]float64, s.n)
	for e, v := range s.edges {
		if !(s.message[e] >= 1.0/certain && s.message[e] <= certain) {
			t.Fatalf("a message is %v", s.message[e])
		}
		want[v] += math.Log2(float64(s.message[e]))
	}
	worst := 0.0
	for v := range want {
		worst = max(worst, math.Abs(s.log2(s.total[v])-want[v]))
	}
	near(t, "the drift in bits", worst, 0, tolerance)
	if math.IsNaN(r.Change) || math.IsNaN(r.Entropy()) {
		t.Errorf("change %v, entropy %v", r.Change, r.Entropy())
	}
}

func TestDegree100(t *testing.T) {
	everyWay(t, func(t *testing.T, schedule Schedule) {
		for _, rule := range []string{"2-in-4", "0010100", "001010100"} {
			in, x := planted(t, rule, "100", 96, "dense")
			checkNumbers(t, run(t, in, Options{Schedule: schedule, MaxSweeps: 10, Damping: Off}), 1e-3)
			got := run(t, in, Options{Schedule: schedule, MaxSweeps: 3, Start: Planted(x, 0)})
			checkNumbers(t, got, 1e-3)
			near(t, rule+" overlap", got.Overlap(x), 1, 0)
			near(t, rule+" entropy", got.Entropy(), 0, 1e-2)
		}
	})
}

func TestNoDriftInALongRun(t *testing.T) {
	sweeps := 100_000
	if testing.Short() {
		sweeps = 1000
	}
	in := testenv.RandomInstance(rand.New(rand.NewPCG(5, 6)), csp.MustParseRule("1-in-3"), 9, 14)
	everyWay(t, func(t *testing.T, schedule Schedule) {
		got := run(t, in, Options{Schedule: schedule, MaxSweeps: sweeps, Tolerance: Off, Damping: 0.2})
		if got.Sweeps != sweeps || got.Change < 1e-3 {
			t.Errorf("%d sweeps, and a change of %v where the messages should never settle", got.Sweeps, got.Change)
		}
		checkNumbers(t, got, 5e-5)
	})
}

// Three variables cannot differ in pairs, and certainty about them goes round the triangle for ever.
func TestContradiction(t *testing.T) {
	in := instance(t, csp.MustParseRule("1-in-2"), 3, 0, 1, 1, 2, 0, 2)
	everyWay(t, func(t *testing.T, schedule Schedule) {
		start := Planted(csp.Assignment{true, false, true}, 0)
		got := run(t, in, Options{Schedule: schedule, Start: start, Damping: Off, MaxSweeps: 20})
		if !got.Contradiction() || !math.IsInf(got.Entropy(), -1) {
			t.Errorf("contradiction %v, entropy %v", got.Contradiction(), got.Entropy())
		}
		if run(t, in, Options{Schedule: schedule}).Contradiction() {
			t.Error("a contradiction among messages that are all ½")
		}
	})
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	in, _ := planted(t, "2-in-4", "2", threadVariables, "threads")
	one := run(t, in, Options{MaxSweeps: 2, Threads: 1})
	many := run(t, in, Options{MaxSweeps: 2, Threads: 3})
	if len(many.state.workers) < 2 {
		t.Fatal("the instance is too small for a second thread")
	}
	if one.Change != many.Change || !slices.Equal(one.state.message, many.state.message) {
		t.Error("the results differ")
	}
}

func star(tb testing.TB, degree int32) *csp.Instance {
	var legs []int32
	for a := range degree {
		legs = append(legs, 0, 2*a+1, 2*a+2)
	}
	return instance(tb, csp.MustParseRule("1-in-3"), int(2*degree+1), legs...)
}

func TestHub(t *testing.T) {
	in := star(t, 1000)
	got := run(t, in, Options{})
	near(t, "the hub's marginal", got.Marginals()[0], 0, 1e-6)
	near(t, "a leaf's marginal", got.Marginals()[in.N()-1], 0.5, 1e-3)
	if size := len(got.state.message); size > 3*len(in.Legs()) {
		t.Errorf("%d edges take %d places", len(in.Legs()), size)
	}
	if _, err := Run(t.Context(), star(t, MaxDegree+1), Options{}); !errors.Is(err, ErrDegree) {
		t.Errorf("got %v", err)
	}
}

func TestBatchesShareNoVariable(t *testing.T) {
	in, _ := planted(t, "2-in-4", "40", 400, "batches")
	l, err := tiledLayout(t.Context(), in, make([]int32, in.N()+1))
	if err != nil {
		t.Fatal(err)
	}
	constraints := 0
	for _, b := range l.batches {
		met := map[int32]bool{}
		for slot := b.first; slot < b.first+b.size; slot++ {
			for i := range l.k {
				met[l.variable[l.edge(slot)+i*lanes]] = true
			}
		}
		if constraints += b.size; len(met) != b.size*l.k {
			t.Errorf("%+v has %d variables", b, len(met))
		}
	}
	if constraints != in.M() {
		t.Errorf("%d of %d constraints are placed", constraints, in.M())
	}
}

func TestTraceAndCancellation(t *testing.T) {
	in, _ := planted(t, "2-in-4", "3", 100, "trace")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []int
	got, err := Run(ctx, in, Options{Tolerance: Off, Trace: func(r *Result) {
		if seen = append(seen, r.Sweeps); r.Sweeps == 3 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || got.Sweeps != 3 || !slices.Equal(seen, []int{1, 2, 3}) {
		t.Errorf("error %v after the sweeps %v", err, seen)
	}
}

func TestBadOptions(t *testing.T) {
	in := star(t, 1)
	for _, options := range []Options{
		{Damping: 1}, {Damping: math.NaN()}, {Tolerance: -0.5}, {MaxSweeps: -1}, {Threads: -1}, {Schedule: 2},
		{Start: Uniform(2)}, {Start: Planted(nil, 0)},
	} {
		if _, err := Run(t.Context(), in, options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
}

func TestEmptyInstance(t *testing.T) {
	everyWay(t, func(t *testing.T, schedule Schedule) {
		got := run(t, instance(t, csp.MustParseRule("1-in-3"), 2), Options{Schedule: schedule})
		near(t, "entropy", got.Entropy(), math.Ln2, 1e-9)
	})
}

func TestReinforceNearlySolves(t *testing.T) {
	in, _ := planted(t, "2-in-4", "poisson:2.35", 2000, "reinforce")
	got, err := Reinforce(t.Context(), in, Options{Damping: 0.2, MaxSweeps: 1000})
	if err != nil {
		t.Fatal(err)
	}
	if violated := csp.Violated(in, got.Assignment()); violated > 10 {
		t.Errorf("%d constraints are violated", violated)
	}
}

func TestMirroredStartLeavesTheOtherWay(t *testing.T) {
	in, _ := planted(t, "2-in-4", "6", 2000, "mirror")
	marginals := func(start Start) []float64 {
		r, err := Run(t.Context(), in, Options{Start: start, MaxSweeps: 5, Tolerance: Off})
		if err != nil {
			t.Fatal(err)
		}
		return r.Marginals()
	}
	one, other := marginals(Uniform(0.01)), marginals(Uniform(0.01).Mirrored())
	lean, asymmetry := 0.0, 0.0
	for v := range one {
		lean, asymmetry = lean+math.Abs(one[v]-0.5), asymmetry+math.Abs(one[v]+other[v]-1)
	}
	if !(asymmetry < lean/100) {
		t.Errorf("the marginals lean by %g in all, and differ from mirror images by %g", lean, asymmetry)
	}
}

func TestVariableInNoConstraint(t *testing.T) {
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 4, []int32{0, 1, 3})
	if err != nil {
		t.Fatal(err)
	}
	for _, schedule := range []Schedule{Batched, Sequential} {
		r, err := Run(t.Context(), in, Options{Schedule: schedule})
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Marginals(); got[2] != 0.5 || math.Abs(got[3]-1.0/3) > 1e-4 {
			t.Errorf("schedule %d: got %v", schedule, got)
		}
	}
}
