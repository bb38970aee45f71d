package ensemble

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
)

// The tests of the law are seeded. Each gives a p-value, which a fair generator keeps above this and a biased one
// must push below it.
const significance = 1e-4

type generator func(t *testing.T, s Spec, seed string) (*csp.Instance, csp.Assignment)

func fair(t *testing.T, s Spec, seed string) (*csp.Instance, csp.Assignment) {
	in, key := generate(t, s, seed, 1)
	return in, key.Solution
}

// withoutChain always plants the most typical census.
func withoutChain(t *testing.T, s Spec, seed string) (*csp.Instance, csp.Assignment) {
	w := &work{t.Context(), seed, 1, newSource(seed, "biased")}
	c, err := s.drawCensus(drawTries, w.rng)
	check(t, err)
	legs, solution, err := w.wire(c)
	check(t, err)
	return instance(t, s, legs), solution
}

// withFewerCycles keeps the better of two draws, as a careless repair of double edges would by degrees.
func withFewerCycles(t *testing.T, s Spec, seed string) (*csp.Instance, csp.Assignment) {
	a, x := fair(t, s, seed)
	if b, y := fair(t, s, seed+"'"); fourCycles(b) < fourCycles(a) {
		return b, y
	}
	return a, x
}

// edited changes one draw in ten.
func edited(edit func(in *csp.Instance, legs []int32, x csp.Assignment)) generator {
	return func(t *testing.T, s Spec, seed string) (*csp.Instance, csp.Assignment) {
		in, x := fair(t, s, seed)
		legs := slices.Clone(in.Legs())
		if newSource(seed, "edit").below(10) == 0 {
			edit(in, legs, x)
		}
		return instance(t, s, legs), x
	}
}

func instance(t *testing.T, s Spec, legs []int32) *csp.Instance {
	in, err := csp.NewInstance(s.Rule, s.N, legs)
	check(t, err)
	return in
}

func trues(x csp.Assignment) int { return x.Distance(make(csp.Assignment, len(x))) }

func digit(value bool) int {
	if value {
		return 1
	}
	return 0
}

func sumOf(row []int32, x csp.Assignment) (sum int) {
	for _, v := range row {
		sum += digit(x[v])
	}
	return sum
}

// chiSquare is the p-value of counts against expectations with the same total.
func chiSquare(counts, expected []float64) float64 {
	return distuv.ChiSquared{K: float64(len(counts) - 1)}.Survival(stat.ChiSquare(counts, expected))
}

func uniformity(counts []float64) float64 {
	return chiSquare(counts, slices.Repeat([]float64{stat.Mean(counts, nil)}, len(counts)))
}

// meanIs is the p-value of the samples having the given mean.
func meanIs(samples []float64, want float64) float64 {
	mean, deviation := stat.MeanStdDev(samples, nil)
	if deviation == 0 {
		return float64(digit(mean == want))
	}
	return 2 * distuv.UnitNormal.Survival(math.Abs(mean-want)/stat.StdErr(deviation, float64(len(samples))))
}

// rankTest ranks the planted assignment among all solutions, first by its imbalance, which is what a wrong law of the
// census would shift. Instances with nothing to choose from do not count.
func rankTest(t *testing.T, draw generator, s Spec, samples int) float64 {
	order := func(x, y csp.Assignment) int {
		imbalance := func(x csp.Assignment) int { return max(2*trues(x)-len(x), len(x)-2*trues(x)) }
		return cmp.Or(imbalance(x)-imbalance(y), cmp.Compare(x.String(), y.String()))
	}
	rng, counts := testRand("rank"), make([]float64, 6)
	for i := range samples {
		in, planted := draw(t, s, fmt.Sprint(i))
		rank, solutions := 0, 0
		_, err := exact.Count(t.Context(), in, exact.Options{Threads: 1, Visit: func(x csp.Assignment) {
			rank, solutions = rank+digit(order(x, planted) < 0), solutions+1
		}})
		check(t, err)
		if solutions > 1 {
			counts[int(float64(len(counts))*(float64(rank)+rng.Float64())/float64(solutions))]++
		}
	}
	return uniformity(counts)
}

func TestPlantedIsUniformAmongSolutions(t *testing.T) {
	for _, s := range []Spec{
		spec("2-in-4", 12, "3"), spec("2-in-4", 24, "poisson:2.4"), spec("2-in-4", 22, "2:0.7,7:0.3"),
		spec("1-in-3", 18, "2"), spec("0010100", 24, "4"), spec("0010100", 8, "6"), spec("0010100", 9, "46"),
		spec("01001010", 21, "3"), spec("01001010", 9, "7"), spec("010010", 25, "2"), spec("10100", 22, "2"),
		spec("odd-in-4", 6, "4"), spec("odd-in-4", 21, "poisson:3"), spec("0110", 21, "5"), spec("3-in-6", 8, "3"),
	} {
		if p := rankTest(t, fair, s, scaled(400)); p < significance {
			t.Errorf("%s: p = %g", s.name(), p)
		}
	}
}

func TestRankTestCatchesBias(t *testing.T) {
	for _, s := range []Spec{spec("0010100", 24, "4"), spec("odd-in-4", 21, "poisson:3")} {
		if p := rankTest(t, withoutChain, s, 300); p > significance {
			t.Errorf("%s: p = %g", s.name(), p)
		}
	}
}

func fourCycles(in *csp.Instance) (cycles int) {
	incidence, shared := in.Incidence(), make([]int, in.M())
	for a := range in.M() {
		for _, v := range in.Constraint(a) {
			for _, b := range incidence.Of(v) {
				cycles += shared[b] * digit(int(b) < a)
				shared[b]++
			}
		}
		for _, v := range in.Constraint(a) {
			for _, b := range incidence.Of(v) {
				shared[b] = 0
			}
		}
	}
	return cycles
}

func cycleTest(t *testing.T, draw generator, s Spec, want float64, samples int) float64 {
	cycles := make([]float64, samples)
	for i := range cycles {
		in, _ := draw(t, s, fmt.Sprint(i))
		cycles[i] = float64(fourCycles(in))
	}
	return meanIs(cycles, want)
}

// The mean tends to ((K-1)(L-1))²/4 in the random ensemble, and to 1+λ² times that in the planted one. The sizes reach
// rejection, trades and repairs in turn.
func TestFourCycles(t *testing.T) {
	for _, c := range []struct {
		spec    Spec
		want    float64
		samples int
	}{
		{spec("2-in-4", 400, "3"), 10, 1000},
		{spec("2-in-4", 400, "3").unplanted(), 9, 1000},
		{spec("4-in-8", 800, "5"), 196 * (1 + 1.0/49), 100},
		{spec("2-in-4", 2400, "3"), 10, 400},
		{spec("2-in-4", 2400, "3").unplanted(), 9, 400},
	} {
		if p := cycleTest(t, fair, c.spec, c.want, scaled(c.samples)); p < significance {
			t.Errorf("%s: p = %g", c.spec.name(), p)
		}
	}
}

func TestCycleTestCatchesBias(t *testing.T) {
	if p := cycleTest(t, withFewerCycles, spec("2-in-4", 400, "3"), 10, 150); p > significance {
		t.Errorf("p = %g", p)
	}
}

// orderings measures, for one draw, how each order in a file leans towards the planted values. All have mean 0.
func orderings(in *csp.Instance, x csp.Assignment) map[string]float64 {
	k, m, n := in.Rule().K(), in.M(), in.N()
	lean := map[string]float64{}
	var variables, neighbours, constraints, legs int
	for v, value := range x {
		variables += digit(value) * (2*v - n + 1)
		neighbours += digit(value == x[(v+1)%n]) - digit(value == x[(v+n/2)%n])
	}
	for a := range m {
		row := in.Constraint(a)
		constraints += sumOf(row, x) * (2*a - m + 1)
		legs += digit(x[row[0]] == x[row[1]]) - digit(x[row[0]] == x[row[k-1]])
	}
	lean["variables"], lean["neighbours"] = float64(variables), float64(neighbours)
	lean["constraints"], lean["legs"] = float64(constraints), float64(legs)
	if in.Rule().Symmetric() {
		lean["pair"], lean["majority"] = float64(2*digit(x[0])-1), float64(2*trues(x)-n)
	}
	return lean
}

// orderTest lists the orders that correlate with the planted values.
func orderTest(t *testing.T, draw generator, s Spec, samples int) (leaks []string) {
	leans := map[string][]float64{}
	for i := range samples {
		for name, lean := range orderings(draw(t, s, fmt.Sprint(i))) {
			leans[name] = append(leans[name], lean)
		}
	}
	for name, samples := range leans {
		if meanIs(samples, 0) < significance {
			leaks = append(leaks, name)
		}
	}
	return leaks
}

func TestNoOrderLeaks(t *testing.T) {
	for _, s := range []Spec{
		spec("2-in-4", 40, "3"), spec("1-in-5", 40, "3"), spec("2-in-4", 50, "poisson:3"), spec("0010100", 24, "46"),
		spec("01001010", 49, "4"), spec("010010", 100, "3"), spec("0010100", 6000, "3"),
	} {
		if leaks := orderTest(t, fair, s, scaled(min(300, 600_000/s.N))); leaks != nil {
			t.Errorf("%s: %v", s.name(), leaks)
		}
	}
}

func TestOrderTestCatchesBias(t *testing.T) {
	truesFirst := func(in *csp.Instance, legs []int32, x csp.Assignment) {
		sorted := slices.Clone(x)
		next := [2]int32{int32(trues(x)), 0}
		names := make([]int32, len(x))
		for v, value := range sorted {
			names[v] = next[digit(value)]
			next[digit(value)]++
			x[names[v]] = value
		}
		for e, v := range in.Legs() {
			legs[e] = names[v]
		}
	}
	for leak, edit := range map[string]func(*csp.Instance, []int32, csp.Assignment){
		"variables":  truesFirst,
		"neighbours": truesFirst,
		"constraints": func(in *csp.Instance, legs []int32, x csp.Assignment) {
			rows := slices.Collect(slices.Chunk(legs, in.Rule().K()))
			slices.SortFunc(rows, func(a, b []int32) int { return sumOf(a, x) - sumOf(b, x) })
			copy(legs, slices.Concat(rows...))
		},
		"legs": func(in *csp.Instance, legs []int32, x csp.Assignment) {
			for row := range slices.Chunk(legs, in.Rule().K()) {
				slices.SortFunc(row, func(u, v int32) int { return digit(x[u]) - digit(x[v]) })
			}
		},
	} {
		if !slices.Contains(orderTest(t, edited(edit), spec("0010100", 60, "3"), 300), leak) {
			t.Errorf("a leak through the %s went unnoticed", leak)
		}
	}
	if !slices.Contains(orderTest(t, withoutChain, spec("010010", 100, "3"), 300), "majority") {
		t.Error("always planting the emptier of two mirror images went unnoticed")
	}
}
