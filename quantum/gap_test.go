package quantum

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/testenv"
)

// denseLevels diagonalises H(s) on all 2^N states. Under a symmetric rule it lifts the odd states out of the way.
func denseLevels(t *testing.T, in *csp.Instance, s float64) Levels {
	size := 1 << in.N()
	h, x := mat.NewSymDense(size, nil), make(csp.Assignment, in.N())
	add := func(i, j int, value float64) {
		if i <= j {
			h.SetSym(i, j, h.At(i, j)+value)
		}
	}
	for state := range size {
		for v := range x {
			x[v] = state>>v&1 == 1
			add(state, state^1<<v, s-1)
		}
		add(state, state, s*float64(csp.Violated(in, x)))
		if in.Rule().Symmetric() {
			add(state, state, 100)
			add(state, size-1-state, -100)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(h, false) {
		t.Fatal("the dense matrix was not diagonalised")
	}
	values := eigen.Values(nil)
	return Levels{s, values[0], values[1]}
}

func TestAgainstDenseDiagonalisation(t *testing.T) {
	rng, trials := rand.New(rand.NewPCG(1, 2)), 60
	if testing.Short() {
		trials = 6
	}
	for trials > 0 {
		rule := testenv.RandomRule(rng, 1+rng.IntN(5))
		if trials%3 == 0 {
			rule = csp.MustParseRule("2-in-4")
		}
		n := max(2, rule.K()+rng.IntN(7-rule.K()))
		in := testenv.RandomInstance(rng, rule, n, 1+rng.IntN(4*n))
		result, err := Gap(t.Context(), in, Options{})
		if err != nil {
			t.Fatal(in, err)
		}
		if solutions := len(testenv.BruteForce(in)); (solutions > 0) != (result.Violated == 0) ||
			solutions > 0 && int64(solutions) != result.Optima {
			t.Fatalf("%v has %d solutions: %+v", in, solutions, result)
		}
		if result.Degenerate != (denseLevels(t, in, 1).Gap() < 1e-9) {
			t.Fatalf("%v: %+v", in, result)
		}
		if !result.Degenerate {
			compareWithDense(t, in, result)
			trials--
		}
	}
}

func compareWithDense(t *testing.T, in *csp.Instance, result Result) {
	for _, got := range result.Curve {
		want := denseLevels(t, in, got.S)
		if math.Abs(got.Ground-want.Ground) > 1e-9 || math.Abs(got.Gap()/want.Gap()-1) > excitedResidual {
			t.Fatalf("%v: levels %v, want %v", in, got, want)
		}
	}
	others := []float64{max(0, result.S-2*sTolerance), min(1, result.S+2*sTolerance)}
	for step := range 20 {
		others = append(others, float64(step)/20+0.02)
	}
	for _, s := range others {
		if gap := denseLevels(t, in, s).Gap(); gap < result.Gap-1e-6 && math.Abs(s-result.S) > sTolerance {
			t.Fatalf("%v: the gap is %g at %g, below %g at %g", in, gap, s, result.Gap, result.S)
		}
	}
}

// Independent spins have a known spectrum, whose first excited level is N-fold.
func TestIndependentSpins(t *testing.T) {
	const n = 15
	legs := make([]int32, n)
	for v := range legs {
		legs[v] = int32(v)
	}
	in, _ := csp.NewInstance(csp.MustParseRule("1-in-1"), n, legs)
	result, err := Gap(t.Context(), in, Options{Threads: 1})
	if err != nil || math.Abs(result.S-0.8) > sTolerance || math.Abs(result.Gap-math.Sqrt(0.8)) > 1e-6 {
		t.Fatalf("gap %g at %g: %v", result.Gap, result.S, err)
	}
	if again, _ := Gap(t.Context(), in, Options{Threads: 2}); !reflect.DeepEqual(again, result) {
		t.Error("the result depends on the threads")
	}
}

// Two wells far apart give two very close levels below a wide gap, where Lanczos is apt to miss or to copy one.
func TestCloseLevelsAndGhosts(t *testing.T) {
	var legs []int32
	for v := range int32(7) {
		legs = append(legs, v, (v+1)%7, (v+2)%7)
	}
	// Equal triples on a ring have two solutions. The field splits them only in the seventh order.
	ring, _ := csp.NewInstance(csp.MustParseRule("0-or-3-in-3"), 7, legs)
	sector, _ := newHamiltonian(t.Context(), ring, 1)
	whole := *sector
	whole.even, whole.violated = false, slices.Concat(sector.violated, sector.violated)
	slices.Reverse(whole.violated[64:])
	for _, s := range []float64{0.01, 0.5, 0.8, 0.85, 0.9, 0.999} {
		got, err := newLanczos(sector).levels(t.Context(), s)
		want := denseLevels(t, ring, s)
		if err != nil || math.Abs(got.Gap()/want.Gap()-1) > excitedResidual {
			t.Errorf("even levels %v, want %v: %v", got, want, err)
		}
		if s < 0.8 || s > 0.9 {
			continue
		}
		got, err = newLanczos(&whole).levels(t.Context(), s)
		if err != nil || math.Abs(got.Ground-want.Ground) > 1e-9 || got.Gap() < 1e-8 || got.Gap() > 1e-3 {
			t.Errorf("the split pair is %v, above the ground energy %g: %v", got, want.Ground, err)
		}
	}
}

// A broad dip must not hide a sharp and deeper one that falls between the first points.
func TestFindsASharpGlobalMinimum(t *testing.T) {
	for _, crossing := range []float64{0.6180, 0.8713, 0.9871} {
		const coupling = 1e-5
		levels := func(s float64) (Levels, error) {
			half := math.Hypot(0.1, 3*(s-0.25))
			rival := -math.Hypot(0.1, 3*(crossing-0.25)) - 30*(s-crossing)
			mean, split := (rival-half)/2, math.Hypot((rival+half)/2, coupling)
			return Levels{s, mean - split, min(mean+split, half)}, nil
		}
		first, _ := levels(0)
		last, _ := levels(1)
		c := curve{first, last}
		err := c.refine(Options{}, levels)
		got := c[c.lowest()]
		if err != nil || math.Abs(got.S-crossing) > 1e-6 || got.Gap() > 2*coupling*(1+2*gapTolerance) || len(c) > 50 {
			t.Errorf("gap %g at %g after %d points, want %g at %g", got.Gap(), got.S, len(c), 2*coupling, crossing)
		}
	}
}

func TestKernelsAgree(t *testing.T) {
	rng, weights := rand.New(rand.NewPCG(3, 4)), [3]float64{-2, 3, 5}
	x, y, violated := make([]float64, 257)[1:], make([]float64, 256), make([]uint16, 256)
	for i := range x {
		x[i], y[i], violated[i] = float64(rng.IntN(1000)), float64(rng.IntN(1000)), uint16(rng.Uint32())
	}
	for _, kind := range kernel.Available() {
		for _, even := range []bool{false, true} {
			h, got, want := hamiltonian{even: even, violated: violated, kind: kind}, slices.Clone(y), slices.Clone(y)
			product := h.multiplyChunk(got, x, 128, 192, &weights)
			if product != multiplyPortable(want, x, violated, 128, 192, &weights, even) || !slices.Equal(got, want) {
				t.Errorf("%v, even %v: %v, want %v", kind, even, got, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	rule := csp.MustParseRule("2-in-4")
	for n, options := range map[int]Options{MaxN + 1: {}, 1 << 20: {}, 24: {MaxBytes: 100 << 20}} {
		in, _ := csp.NewInstance(rule, n, nil)
		if _, err := Gap(t.Context(), in, options); !errors.Is(err, ErrTooLarge) {
			t.Errorf("N = %d gave %v", n, err)
		}
	}
	if Check(rule, 1, Options{}) == nil || Check(rule, 8, Options{Steps: -1}) == nil || Check(rule, 22, Options{}) != nil {
		t.Error("Check misjudges a size or the steps")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in, _ := csp.NewInstance(csp.MustParseRule("1-in-1"), 1, []int32{0})
	if _, err := Gap(ctx, in, Options{Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
}
