package theory

import (
	"fmt"
	"math"

	"github.com/quietplant/quietplant/csp"
)

// SecondMoment is log E[number of pairs of solutions at overlap t] / N in the random ensemble, or −Inf where no pair
// can be. Both solutions have the typical share of true variables, and t, from 0 to 1, is the share of the first's
// true variables that are true in the second. On an irregular graph a variable counts once for each of its constraints.
//
// It is twice the annealed entropy for independent solutions, and once at t = 1.
func SecondMoment(rule csp.Rule, degrees Degrees, t float64) float64 {
	return newPairs(rule, degrees.graph()).entropy(t)
}

// PlantedFirstMoment is log E[number of solutions at overlap t with the planted one] / N (eq. 22).
func PlantedFirstMoment(rule csp.Rule, degrees Degrees, t float64) float64 {
	return SecondMoment(rule, degrees, t) - AnnealedEntropy(rule, degrees)
}

// RegularSecondMoment is [SecondMoment] on regular graphs, continued to a real degree l.
func RegularSecondMoment(rule csp.Rule, l, t float64) float64 {
	return newPairs(rule, regularGraph(l)).entropy(t)
}

// SecondMomentBound is eq. 19, for R-in-K on regular graphs: an upper bound on [RegularSecondMoment] that touches it
// where it is stationary. The factorial that the paper prints as (K−2R−s)! is (K−2R+s)!.
func SecondMomentBound(rule csp.Rule, l, t float64) (float64, error) {
	if rule.Modulus() != 0 {
		return 0, fmt.Errorf("eq. 19 is for rules like 2-in-4, which allow one sum, not for %v", rule)
	}
	k, r := rule.K(), rule.Sums()[0]
	occupied := float64(r) / float64(k)
	both, one, neither := t*occupied, (1-t)*occupied, 1+(t-2)*occupied
	if min(both, one, neither) < -tie {
		return math.Inf(-1), nil
	}
	sum := 0.0
	for s := max(0, 2*r-k); s <= r; s++ {
		chance := math.Pow(both, float64(s)) * math.Pow(one, float64(2*(r-s))) * math.Pow(max(neither, 0), float64(k-2*r+s))
		sum += pairWays(k, r, r, s) * math.Pow(chance, 1-1/l)
	}
	return l / float64(k) * math.Log(sum), nil
}

// pairWays counts the pairs of assignments of k variables with r1 and r2 true ones, of which s are true in both.
func pairWays(k, r1, r2, s int) float64 {
	return binomial(k, r1) * binomial(r1, s) * binomial(k-r1, r2-s)
}

// pairs holds the three parts of the entropy of pairs: variables, plus constraints, less the edges that both count.
type pairs struct {
	variables, constraint, edge mixture
	k, mean, occupied           float64
}

func newPairs(rule csp.Rule, g graph) pairs {
	k := rule.K()
	p := pairs{variables: variableMixture(g), edge: variableMixture(regularGraph(1)), k: float64(k), mean: g.mean}
	for r, x := range dominant(rule, g).Sums {
		p.occupied += x * float64(r) / p.k
	}
	var ways [2*csp.MaxK + 1][csp.MaxK + 1]float64
	for _, r1 := range rule.Sums() {
		for _, r2 := range rule.Sums() {
			for s := max(0, r1+r2-k); s <= min(r1, r2); s++ {
				ways[r1+r2][r1+r2-2*s] += pairWays(k, r1, r2, s)
			}
		}
	}
	var states []pairState
	for ones := range ways {
		for differences, n := range ways[ones] {
			if n > 0 {
				states = append(states, pairState{math.Log(n), float64(ones), float64(differences)})
			}
		}
	}
	p.constraint = mixture{{1, states}}
	return p
}

func (p pairs) entropy(t float64) float64 {
	ones, differences := 2*p.occupied, 2*p.occupied*(1-t)
	constraint := p.constraint.entropy(p.k*ones, p.k*differences)
	if math.IsInf(constraint, -1) {
		return constraint
	}
	return p.variables.entropy(p.mean*ones, p.mean*differences) +
		p.mean*(constraint/p.k-p.edge.entropy(ones, differences))
}

// pairState is a state of one variable or constraint in two solutions at once. Over its edges, ones counts the true
// values in both solutions, and differences the edges on which they differ.
type pairState struct{ logWays, ones, differences float64 }

// mixture is a population of several kinds of node.
type mixture []kind

type kind struct {
	share  float64
	states []pairState
}

func variableMixture(g graph) mixture {
	m := make(mixture, len(g.degrees))
	for i, l := range g.degrees {
		m[i] = kind{g.shares[i], []pairState{{0, 0, 0}, {math.Ln2, l, l}, {0, 2 * l, 0}}}
	}
	return m
}

// entropy is the largest entropy that a node can have with the given means, found by one Lagrange multiplier for each.
func (m mixture) entropy(ones, differences float64) float64 {
	const far = 40 // a multiplier of this size rules a state out, to rounding
	var a float64
	fitOnes := func(b float64) pairState {
		if at := m.tilt(a, b); math.Abs(at.ones-ones) < 1e-13*ones {
			return at // symmetry, or a rule with one sum, leaves nothing to fit
		}
		a = root(func(a float64) float64 { return m.tilt(a, b).ones - ones }, -2*far, 2*far)
		return m.tilt(a, b)
	}
	b := root(func(b float64) float64 { return fitOnes(b).differences - differences }, -far, far)
	at := fitOnes(b)
	if math.Abs(at.differences-differences) > 1e-8*(1+ones) {
		return math.Inf(-1)
	}
	return at.logWays - a*ones - b*differences
}

// tilt weighs each state by exp(a·ones + b·differences). It gives the mean log partition sum and the two means.
func (m mixture) tilt(a, b float64) (mean pairState) {
	for _, kind := range m {
		top := math.Inf(-1)
		for _, s := range kind.states {
			top = max(top, s.logWays+a*s.ones+b*s.differences)
		}
		var total, ones, differences float64
		for _, s := range kind.states {
			weight := math.Exp(s.logWays + a*s.ones + b*s.differences - top)
			total, ones, differences = total+weight, ones+weight*s.ones, differences+weight*s.differences
		}
		mean.logWays += kind.share * (top + math.Log(total))
		mean.ones += kind.share * ones / total
		mean.differences += kind.share * differences / total
	}
	return mean
}
