package format_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/testenv"
)

// landscape gives, for each assignment of the real variables by its binary code, the lowest energy and the number of
// auxiliary assignments that reach it.
type landscape struct {
	Lowest []float64
	Times  []int
}

func (l landscape) check(t *testing.T, in *csp.Instance, ising bool, ground int) {
	t.Helper()
	if len(l.Lowest) != 1<<in.N() {
		t.Fatalf("%v: %d energies for %d variables", in.Rule(), len(l.Lowest), in.N())
	}
	x := make(csp.Assignment, in.N())
	for code, lowest := range l.Lowest {
		for v := range x {
			x[v] = code>>v&1 == 1
		}
		energy, violated := lowest-float64(ground), float64(csp.Violated(in, x))
		if ising {
			energy /= 2
		}
		if energy < violated || violated == 0 && (energy != 0 || l.Times[code] != 1) ||
			len(in.Rule().Sums()) == 1 && energy != squares(in, x) {
			t.Fatalf("%v, Ising %v: %v violates %v, and has energy %v in %d ways",
				in.Rule(), ising, x, violated, energy, l.Times[code])
		}
	}
}

// squares is the textbook energy of R-in-K.
func squares(in *csp.Instance, x csp.Assignment) float64 {
	total := 0
	for a := range in.M() {
		excess := -in.Rule().Sums()[0]
		for _, v := range in.Constraint(a) {
			if x[v] {
				excess++
			}
		}
		total += excess * excess
	}
	return float64(total)
}

func cooLandscape(t *testing.T, text string, n, variables int, ising bool) landscape {
	weights := map[[2]int]int{}
	for line := range strings.Lines(text) {
		var u, v, weight int
		if _, err := fmt.Sscanf(line, "%d %d %d\n", &u, &v, &weight); err == nil {
			if _, twice := weights[[2]int{u - 1, v - 1}]; twice || v < u {
				t.Fatalf("%q is repeated, or below the diagonal", line)
			}
			weights[[2]int{u - 1, v - 1}] = weight
		} else if line[0] != '#' {
			t.Fatalf("%q: %v", line, err)
		}
	}
	values, energies := [2]int{0, 1}, make([]int, 1<<variables)
	if ising {
		values[0] = -1
	}
	for pair, weight := range weights {
		for code := range energies {
			product := values[code>>pair[0]&1]
			if pair[0] != pair[1] {
				product *= values[code>>pair[1]&1]
			}
			energies[code] += weight * product
		}
	}
	l := landscape{make([]float64, 1<<n), make([]int, 1<<n)}
	for x := range l.Lowest {
		l.Lowest[x] = math.Inf(1)
		for code := x; code < len(energies); code += 1 << n {
			if energy := float64(energies[code]); energy < l.Lowest[x] {
				l.Lowest[x], l.Times[x] = energy, 1
			} else if energy == l.Lowest[x] {
				l.Times[x]++
			}
		}
	}
	return l
}

func TestGroundStatesAreTheSolutionsOfEveryRule(t *testing.T) {
	rng := seeded(8)
	for vector := 4; vector < 4+rounds(124); vector++ { // all of K = 1 to 5
		rule, err := csp.ParseRule(fmt.Sprintf("%b", vector)[1:])
		if err != nil {
			continue // no sum is allowed
		}
		in := testenv.RandomInstance(rng, rule, rule.K()+1, 2)
		for _, ising := range []bool{false, true} {
			text := written(t, in, format.COO, format.Options{Ising: ising})
			cooLandscape(t, text, in.N(), format.COO.Variables(in), ising).check(t, in, ising, -format.Offset(in, ising))
		}
	}
}

// With the real variables fixed, the clauses must have one model if the sum is allowed, and otherwise none.
func TestClausesHaveOneModelForEachSolution(t *testing.T) {
	rng := seeded(9)
	for round := range rounds(64) {
		k := 1 + round*7%csp.MaxK
		rule := testenv.RandomRule(rng, k)
		if round%5 == 0 {
			rule = csp.MustParseRule(fmt.Sprintf("%s-in-%d", []string{"odd", "even"}[round%2], k))
		}
		in := testenv.RandomInstance(rng, rule, k, 1)
		solver, err := gini.NewDimacs(strings.NewReader(written(t, in, format.CNF, format.Options{})))
		if err != nil {
			t.Fatal(err)
		}
		for sum := range k + 1 {
			var fixed []z.Lit
			for i, v := range rng.Perm(k) {
				if fixed = append(fixed, z.Var(v+1).Pos()); i >= sum {
					fixed[i] = fixed[i].Not()
				}
			}
			if got := countModels(solver, fixed, format.CNF.Variables(in)); got > 1 || (got == 1) != rule.Allows(sum) {
				t.Fatalf("%v: %d models of sum %d", rule, got, sum)
			}
		}
	}
}

// countModels counts up to 2.
func countModels(solver *gini.Gini, fixed []z.Lit, variables int) int {
	for count := range 2 {
		if solver.Assume(fixed...); solver.Solve() != 1 {
			return count
		}
		var block []z.Lit
		for v := 1; v <= variables; v++ {
			if block = append(block, z.Var(v).Pos()); solver.Value(block[v-1]) {
				block[v-1] = block[v-1].Not()
			}
		}
		for _, literal := range append(block, z.LitNull) {
			solver.Add(literal)
		}
	}
	return 2
}

func TestSizesOfEncodings(t *testing.T) {
	for rule, header := range map[string]string{
		"2-in-4": "p cnf 32 8\n", "3-in-6": "p cnf 32 30\n", "5-in-10": "p cnf 32 420\n", "1-in-32": "p cnf 32 497\n",
		"01001010": "p cnf 32 128\n", "odd-in-10": "p cnf 32 512\n", "odd-in-32": "p cnf 46 120\n",
	} {
		if text := written(t, random(1, rule, 32, 1), format.CNF, format.Options{}); !strings.Contains(text, header) {
			t.Errorf("%s: no %q in %.200q", rule, header, text)
		}
	}
}
