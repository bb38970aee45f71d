package exact

import (
	"bytes"
	"flag"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/exact/internal/lanes"
	"github.com/quietplant/quietplant/exact/internal/lattice"
	"github.com/quietplant/quietplant/exact/internal/linear"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

var (
	campaign     = flag.Int("campaign", 1, "run the differential tests on this many times their usual instances")
	campaignSeed = flag.String("seed", "0", "the seed of the differential tests")
)

// mostSolutions is where every side of a comparison stops.
const mostSolutions = 2000

// gaveUp is an oracle's answer for an instance that is too hard for it. Another is drawn in its place.
const gaveUp = -1

func TestEnginesMatchBruteForce(t *testing.T) {
	differential(t, 400, func(int) int { return 13 }, func(in *csp.Instance) int { return len(testenv.BruteForce(in)) })
}

func TestEnginesMatchGini(t *testing.T) {
	differential(t, 30, func(k int) int { return 130 / max(k, 4) }, func(in *csp.Instance) int {
		solver, err := gini.NewDimacs(cnf(t, in))
		if err != nil {
			t.Fatal(err)
		}
		count := 0
		for ; count < mostSolutions && solver.Solve() == 1; count++ {
			blocking := make([]z.Lit, in.N())
			for v := range blocking {
				if blocking[v] = z.Var(v + 1).Pos(); solver.Value(blocking[v]) {
					blocking[v] = blocking[v].Not()
				}
			}
			for _, literal := range append(blocking, z.LitNull) {
				solver.Add(literal)
			}
		}
		return count
	})
}

func TestEnginesMatchClasp(t *testing.T) {
	clasp, models := testenv.Program(t, "clasp"), regexp.MustCompile(`Models\s*: (\d+)(\+?)`)
	differential(t, 120, func(k int) int { return 320 / max(k+1, 4) }, func(in *csp.Instance) int {
		cmd := exec.CommandContext(t.Context(), clasp, "-q", "--solve-limit=50000", "-n", strconv.Itoa(mostSolutions))
		cmd.Stdin = cnf(t, in)
		out, err := cmd.Output() // its exit code is its verdict
		match := models.FindSubmatch(out)
		if match == nil {
			t.Fatalf("clasp: %v\n%s", err, out)
		}
		count, _ := strconv.Atoi(string(match[1]))
		if len(match[2]) > 0 && count < mostSolutions {
			return gaveUp
		}
		return count
	})
}

func cnf(t *testing.T, in *csp.Instance) *bytes.Buffer {
	t.Helper()
	var text bytes.Buffer
	if err := format.Write(t.Context(), &text, in, format.CNF, format.Options{Threads: 1}); err != nil {
		t.Fatal(err)
	}
	return &text
}

// differential compares Count, and every engine with every kernel, with an oracle that shares no code with them.
func differential(t *testing.T, instances int, largestN func(k int) int, oracle func(*csp.Instance) int) {
	t.Helper()
	if testing.Short() {
		instances /= 10
	}
	rng := rand.New(random.Stream(*campaignSeed, t.Name()))
	replaced := 0
	for trial := range instances * *campaign {
		in, key := draw(t, rng, largestN)
		want := min(oracle(in), mostSolutions)
		for ; want == gaveUp; want = min(oracle(in), mostSolutions) {
			if replaced++; replaced > 10+trial/10 {
				t.Fatal("the oracle gives up too often")
			}
			in, key = draw(t, rng, largestN)
		}
		options := Options{Limit: mostSolutions, Threads: 1 + trial%3}
		result, listed := list(t, in, options)
		if len(listed) != want || result.Complete && !key.Random && !slices.Contains(listed, key.Solution.String()) {
			t.Fatalf("%+v: listed %d solutions, want %d with the planted one", key, len(listed), want)
		}
		if _, parts := in.Components(); parts > 1 {
			continue
		}
		for name, e := range engines(t, in) {
			if got := checkedCount(t, in, e, options, trial%2 == 0); got != want {
				t.Fatalf("%+v: %s found %d solutions, want %d", key, name, got, want)
			}
		}
	}
	t.Logf("%d instances, and %d that the oracle gave up on", instances**campaign, replaced)
}

func engines(t *testing.T, in *csp.Instance) map[string]engine.Engine {
	t.Helper()
	all := map[string]engine.Engine{}
	for _, kind := range kernel.Available() {
		all["search "+kind.String()] = lanes.New(in, kind)
		if in.Rule().Modulus() == 0 {
			e, err := lattice.New(t.Context(), in, kind, 1)
			if err != nil {
				t.Fatal(err)
			}
			all["lattice "+kind.String()] = e
		}
	}
	if in.Rule().Modulus() != 1 {
		space, err := linear.New(t.Context(), in, 1)
		if err != nil {
			t.Fatal(err)
		}
		if !math.IsInf(space.Seconds(t.Context()), 1) {
			all["elimination"] = space
		}
	}
	return all
}

// checkedCount runs one engine. When it lists, each solution must be new and valid.
func checkedCount(t *testing.T, in *csp.Instance, e engine.Engine, options Options, listing bool) int {
	t.Helper()
	seen := map[string]bool{}
	if listing {
		options.Visit = func(x csp.Assignment) {
			if err := csp.Check(in, x); err != nil || seen[x.String()] {
				t.Errorf("%v is wrong or repeated: %v", x, err)
			}
			seen[x.String()] = true
		}
	}
	count, err := enumerate(t.Context(), e, in.Rule().Symmetric(), options)
	if err != nil {
		t.Fatal(err)
	}
	if !count.IsInt64() {
		return mostSolutions
	}
	return int(min(count.Int64(), mostSolutions))
}

// draw makes an instance of a random rule, degree law and size, planted two times in three.
func draw(t *testing.T, rng *rand.Rand, largestN func(k int) int) (*csp.Instance, *ensemble.Key) {
	t.Helper()
	for {
		k := 2 + rng.IntN(8)
		spec := ensemble.Spec{Rule: testenv.RandomRule(rng, k), N: k + rng.IntN(largestN(k)-k+1), Random: rng.IntN(3) == 0}
		if rng.IntN(2) == 0 && !spec.Rule.Locked() {
			continue
		}
		var err error
		switch degree := 2 + rng.IntN(k); rng.IntN(4) {
		case 0:
			spec.Degrees, err = theory.Poisson(float64(degree) + 0.3)
		case 1:
			spec.Degrees, err = theory.ParseDegrees("1:0.2," + strconv.Itoa(degree) + ":0.8")
		default:
			spec.Degrees, err = theory.Regular(degree)
		}
		if err != nil {
			t.Fatal(err)
		}
		if in, key, err := ensemble.Generate(t.Context(), spec, strconv.Itoa(rng.Int()), 1); err == nil {
			return in, key
		}
	}
}
