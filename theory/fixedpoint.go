package theory

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// ErrNotFactorized means that no uniform fixed point describes a typical solution, so planting cannot be quiet.
var ErrNotFactorized = errors.New("planting cannot be quiet")

// FixedPoint is a fixed point of BP in which every edge carries the same message.
type FixedPoint struct {
	Message  float64   // ψ₁, which a constraint sends to a variable (eqs. 7–8)
	Occupied float64   // χ, the probability that a variable is true, whatever its degree (eq. 9)
	Sums     []float64 // x_r, the probability that a constraint has r true variables, for r in 0..K (eqs. 10–11)
	Entropy  float64   // the Bethe entropy (eqs. 5 and 12–14)
	Lambda   float64   // λ, the correlation between two variables of a constraint (eq. 28)

	uniform bool // false for a stationary point of the annealed entropy that BP does not share
}

// mirror exchanges true and false.
func (p FixedPoint) mirror() FixedPoint {
	p.Message, p.Occupied, p.Sums = 1-p.Message, 1-p.Occupied, slices.Clone(p.Sums)
	slices.Reverse(p.Sums)
	return p
}

func (p FixedPoint) balanced() bool { return p.uniform && p.Message == 0.5 }

// FixedPoints lists the uniform fixed points, stable or not, in order of falling entropy. An irregular graph has none
// but ½ and the trivial solutions.
func FixedPoints(rule csp.Rule, degrees Degrees) []FixedPoint {
	return slices.DeleteFunc(newLandscape(rule).stationary(degrees.graph()), func(p FixedPoint) bool { return !p.uniform })
}

// Planting is the uniform fixed point of largest entropy, from which a quiet solution is drawn. Of two mirror images
// it is the one with fewer true variables. Its fields have the same bits on every platform.
//
// The error wraps [ErrNotFactorized], and says what would work, if typical solutions lie elsewhere: that is, for a
// rule that is not [Balanced] on an irregular graph.
func Planting(rule csp.Rule, degrees Degrees) (FixedPoint, error) {
	if rule.K() == 0 || degrees.Mean() == 0 {
		return FixedPoint{}, errors.New("planting needs a rule and a degree distribution")
	}
	p := dominant(rule, degrees.graph())
	if !p.uniform {
		return FixedPoint{}, fmt.Errorf("%w: %s; use a regular graph, or a balanced rule such as 2-in-4",
			ErrNotFactorized, unbalancedReason(rule))
	}
	return p, nil
}

func unbalancedReason(rule csp.Rule) string {
	return fmt.Sprintf("%v is not balanced at these unequal degrees, so a variable's degree tells of its value", rule)
}

func dominant(rule csp.Rule, g graph) FixedPoint { return newLandscape(rule).stationary(g)[0] }

// Balanced reports whether half the variables of a typical solution are true, with BP's messages all ½. A symmetric
// rule need not be balanced, and may cease to be as the degree grows. A few others are, such as 2-or-5-in-8.
func Balanced(rule csp.Rule, degrees Degrees) bool { return dominant(rule, degrees.graph()).balanced() }

// AnnealedEntropy is log E[number of solutions] / N in the random ensemble (eq. 3), for any rule and degrees. Where
// [Planting] succeeds it is that point's Bethe entropy.
func AnnealedEntropy(rule csp.Rule, degrees Degrees) float64 {
	return dominant(rule, degrees.graph()).Entropy
}

// RegularEntropy is [AnnealedEntropy] on regular graphs, continued to a real degree l ≥ 1 (eq. 13).
func RegularEntropy(rule csp.Rule, l float64) float64 { return dominant(rule, regularGraph(l)).Entropy }

// signalGrowth is the factor by which a faint trace of the planted solution grows in one step of BP. It is 1 at l_l
// (eqs. 33–34).
func signalGrowth(p FixedPoint, g graph) float64 {
	return float64(len(p.Sums)-2) * g.excess() * p.Lambda * p.Lambda
}
