package theory

import (
	"math"
	"sort"

	"github.com/quietplant/quietplant/csp"
)

// Thresholds are the mean degrees at which a family of graphs changes phase. Each is NaN where it does not apply,
// and +Inf if it is never reached.
type Thresholds struct {
	Dynamic     float64 // l_d: above it, solutions are isolated (eq. 16). On regular graphs it lies between 2 and 3.
	Satisfiable float64 // l_s: above it, random instances have no solution (eqs. 15 and 21)
	Spinodal    float64 // l_l: above it, BP finds the planted solution (eqs. 33–34)
	// BalanceLost is where a rule that is balanced at degree 2 ceases to be, if that is before l_s or l_l. Poisson
	// graphs have no thresholds past it. Those of regular graphs go on at the unbalanced fixed point.
	BalanceLost float64

	Paper  Window // the paper's hard window, from l_d to l_l
	Hard   Window // what is left of it after linear algebra: where [Assess] says hard
	Single Window // the part of Hard above l_s
}

// LosesBalance reports the × of Table 3: the rule is balanced at degree 3, and ceases to be before BP turns unstable.
func (t Thresholds) LosesBalance() bool { return t.BalanceLost > 3 && !math.IsInf(t.BalanceLost, 1) }

// Window is a range of degrees. On regular graphs it holds the integers From to To; on Poisson graphs, the means
// strictly between them. An empty window is the zero value.
type Window struct{ From, To float64 }

// Empty reports whether the window holds no degree.
func (w Window) Empty() bool { return w == Window{} }

// Diagram is a rule's phase diagram on regular and on truncated Poisson graphs.
type Diagram struct{ Regular, Poisson Thresholds }

// Phases computes the phase diagram. A rule that is not locked has no thresholds, and one that is not balanced has
// none on Poisson graphs.
func Phases(rule csp.Rule) Diagram {
	if !rule.Locked() {
		return Diagram{noThresholds(), noThresholds()}
	}
	s := newLandscape(rule)
	return Diagram{s.regularThresholds(), s.poissonThresholds()}
}

// FirstDegree is the first integer at or above a threshold, as are the paper's L_s and L_l. It is exact, and has a
// star in the paper, if it is the threshold itself.
func FirstDegree(threshold float64) (degree float64, exact bool) {
	if nearest := math.Round(threshold); math.Abs(threshold-nearest) < 10*tie && threshold < searchLimit {
		return nearest, true
	}
	return math.Ceil(threshold), false
}

// searchLimit is the degree past which rounding would hide fixed points. The dominant one has all but stopped moving.
const searchLimit = 1e6

func noThresholds() Thresholds {
	nan := math.NaN()
	return Thresholds{Dynamic: nan, Satisfiable: nan, Spinodal: nan, BalanceLost: nan}
}

func (s *landscape) regularThresholds() Thresholds {
	t := noThresholds()
	t.Satisfiable, t.Spinodal = s.regularSatisfiable(), s.regularSpinodal()
	t.BalanceLost = s.balanceLost(regularGraph, min(max(t.Satisfiable, t.Spinodal), searchLimit))
	spinodal, _ := FirstDegree(t.Spinodal)
	single, exact := FirstDegree(t.Satisfiable)
	if exact {
		single++
	}
	t.setWindows(s.rule, 3, single, spinodal, func(from, end float64) Window {
		if from < end {
			return Window{from, end - 1}
		}
		return Window{}
	})
	return t
}

// setWindows cuts the paper's window, which ends before the degree end, down to what is hard.
func (t *Thresholds) setWindows(rule csp.Rule, from, single, end float64, window func(from, end float64) Window) {
	if rule.Trivial() {
		return
	}
	t.Paper = window(from, end)
	if phase, _ := ruleShortcut(rule); phase != "" {
		return
	}
	if rule.Modulus() != 1 {
		end = min(end, float64(rule.K()))
	}
	t.Hard, t.Single = window(from, end), window(max(from, single), end)
}

// regularSatisfiable is Newton's method. At a fixed occupation the entropy is a straight line in the degree, and the
// largest of such lines is convex, so the steps approach the first zero from below.
func (s *landscape) regularSatisfiable() float64 {
	l := 1.0
	for range 100 {
		p := s.stationary(regularGraph(l))[0]
		if p.Entropy < 1e-15*l {
			break
		}
		atZero := -p.Occupied*math.Log(p.Occupied) - (1-p.Occupied)*math.Log1p(-p.Occupied)
		l *= atZero / (atZero - p.Entropy)
	}
	return l
}

// regularSpinodal walks up the degrees, as λ changes with the degree unless the rule is balanced or allows one sum.
func (s *landscape) regularSpinodal() float64 {
	var p FixedPoint
	excess := func(l float64) float64 {
		p = s.stationary(regularGraph(l))[0]
		return signalGrowth(p, regularGraph(l)) - 1
	}
	for last, l := 1.0, 2.0; l < searchLimit; last, l = l, math.Ceil(1.1*l) {
		if excess(l) > -tie {
			return root(excess, last, l)
		}
		if p.Occupied == 0 || p.Occupied == 1 {
			return math.NaN() // only the trivial solution is left
		}
	}
	return 1 + 1/((s.k-1)*p.Lambda*p.Lambda)
}

// balanceLost finds, to a millionth, the degree up to top at which the dominant fixed point leaves ½.
func (s *landscape) balanceLost(family func(mean float64) graph, top float64) float64 {
	balanced := func(mean float64) bool { return s.centred && s.stationary(family(mean))[0].balanced() }
	if !balanced(2) {
		return math.NaN()
	}
	if math.IsNaN(top) {
		top = MaxDegree
	}
	if balanced(max(top, 2)) {
		return math.Inf(1)
	}
	low := 2.0
	for 2*low < top && balanced(2*low) {
		low *= 2
	}
	const steps = 1 << 20
	at := func(step int) float64 { return low * (1 + float64(step)/steps) }
	return at(sort.Search(steps, func(step int) bool { return !balanced(at(step)) }))
}

func (s *landscape) poissonThresholds() Thresholds {
	t := noThresholds()
	if !s.centred {
		return t
	}
	family := func(mean float64) graph { return poisson(mean).graph() }
	// At ½ the fixed point is the same at every degree.
	p := s.point(regularGraph(2), 0, 0)
	dynamic := root(func(mean float64) float64 { return newFlips(s.rule, p, family(mean)).growth() - 1 }, 2, 10)
	satisfiable := 2 * math.Ln2 / (math.Ln2 - p.Entropy)
	spinodal := math.Inf(1)
	if excess := 1 / ((s.k - 1) * p.Lambda * p.Lambda); excess <= 1 {
		spinodal = 2
	} else if p.Lambda != 0 {
		spinodal = poissonMean(root(func(c float64) float64 { return c + excess*math.Expm1(-c) }, excess-1, excess))
	}
	t.BalanceLost = s.balanceLost(family, min(max(satisfiable, spinodal), MaxDegree))
	whileBalanced := func(mean float64) float64 {
		if mean <= t.BalanceLost {
			return mean
		}
		return math.NaN()
	}
	t.Dynamic, t.Satisfiable, t.Spinodal = whileBalanced(dynamic), whileBalanced(satisfiable), whileBalanced(spinodal)
	t.setWindows(s.rule, dynamic, satisfiable, min(spinodal, t.BalanceLost), func(from, end float64) Window {
		if from < end-tie {
			return Window{from, end}
		}
		return Window{}
	})
	return t
}
