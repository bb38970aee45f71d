package theory

import (
	"fmt"
	"math"

	"github.com/quietplant/quietplant/csp"
)

// Phase names the main reason why an ensemble is hard or is not.
type Phase string

// The phases. Only [PhaseHard] is hard.
const (
	PhaseTrivial       Phase = "trivial"        // all false or all true is a solution
	PhaseNotLocked     Phase = "not-locked"     // the rule is not locked, or some degree is below 2
	PhaseNotFactorized Phase = "not-factorized" // unbalanced on an irregular graph
	PhaseUnknown       Phase = "unknown"        // degrees so unequal that the thresholds come out of order
	PhaseSparse        Phase = "easy-sparse"    // below l_d
	PhaseHard          Phase = "hard"           // between l_d and l_l, with no known shortcut
	PhaseLinear        Phase = "easy-linear"    // Gaussian elimination solves it
	PhaseMarginal      Phase = "marginal"       // exactly on l_d or l_l
	PhaseDense         Phase = "easy-dense"     // above l_l
)

// Solutions says how many solutions a large planted instance is expected to have. The complement of the planted
// solution, which solves a symmetric rule, is not counted.
type Solutions string

// The expectations. Only a count can certify one instance.
const (
	SolutionsMany    Solutions = "many"    // their number grows with N
	SolutionsFew     Solutions = "few"     // the planted one, and its flips along any loops of variables of degree 2
	SolutionsSingle  Solutions = "single"  // with a probability that tends to 1
	SolutionsUnknown Solutions = "unknown" // the theory does not say
)

// Verdict is what the theory says of a planted ensemble as N grows. It is no promise about one small instance.
type Verdict struct {
	Hard      bool      `json:"hard"` // no polynomial algorithm is known
	Phase     Phase     `json:"phase"`
	Reason    string    `json:"reason"` // why it is hard, what solves it, or why the theory does not apply
	Solutions Solutions `json:"solutions"`
	// SingleProbability is the limiting probability of a single solution, and 0 where Solutions is unknown.
	SingleProbability float64 `json:"single_probability"`
	Symmetric         bool    `json:"symmetric"`  // solutions come in complementary pairs
	Factorized        bool    `json:"factorized"` // planting is quiet
	Balanced          bool    `json:"balanced"`
	// Entropy is the annealed entropy. Above 0 it is that of the solutions; below, random instances have none.
	Entropy  float64 `json:"entropy"`
	Occupied float64 `json:"occupied"` // the share of true variables
	Lambda   float64 `json:"lambda"`   // eq. 28
	// FreeShare is about the share of the N dimensions that Gaussian elimination leaves free: 1 − l/K, more if the
	// degrees are very unequal, or 1 if the rule implies no linear equation.
	FreeShare float64 `json:"free_share"`
	// SearchShare estimates what elimination with guessing costs: 2^(SearchShare·N) tries. Where it is small, a hard
	// ensemble is hard only at a very large N.
	SearchShare float64 `json:"search_share"`
}

// Assess judges the planted ensemble of a rule. It is hard only if the rule is locked and factorized, l_d < l < l_l,
// and neither a trivial solution nor linear algebra solves it.
func Assess(rule csp.Rule, degrees Degrees) Verdict {
	return newLandscape(rule).assess(degrees)
}

func (s *landscape) assess(degrees Degrees) Verdict {
	g := degrees.graph()
	p := s.stationary(g)[0]
	a := assessment{rule: s.rule, degrees: degrees, graph: g, point: p}
	v := Verdict{
		Symmetric: s.rule.Symmetric(), Factorized: p.uniform, Balanced: p.balanced(),
		Entropy: p.Entropy, Occupied: p.Occupied, Lambda: p.Lambda, FreeShare: a.freeShare(), SearchShare: a.searchShare(),
	}
	if math.Abs(v.Entropy) < tie {
		v.Entropy = 0
	}
	v.Phase, v.Reason = a.phase()
	v.Hard = v.Phase == PhaseHard
	v.Solutions, v.SingleProbability = a.solutions()
	return v
}

// String is the verdict in one line: the hardness with its reason, then the solutions.
func (v Verdict) String() string { return v.Hardness() + "; " + v.Expectation() }

// Hardness words Hard and Reason.
func (v Verdict) Hardness() string {
	switch v.Phase {
	case PhaseHard:
		return "hard at large N: " + v.Reason
	case PhaseNotLocked, PhaseNotFactorized, PhaseUnknown:
		return "not known to be hard: " + v.Reason
	default:
		return "not hard: " + v.Reason
	}
}

// Expectation words Solutions.
func (v Verdict) Expectation() string {
	single := "a single solution"
	if v.Symmetric {
		single += " (and its complement)"
	}
	switch v.Solutions {
	case SolutionsMany:
		return "many solutions are expected"
	case SolutionsFew:
		return fmt.Sprintf("%s is expected with probability %.3f, as loops of degree-2 variables can flip",
			single, min(v.SingleProbability, 0.999))
	case SolutionsSingle:
		return single + " is expected"
	default:
		return "the theory does not give the number of solutions"
	}
}

type assessment struct {
	rule    csp.Rule
	degrees Degrees
	graph   graph
	point   FixedPoint
}

func (a assessment) phase() (Phase, string) {
	if phase, reason := ruleShortcut(a.rule); phase != "" {
		return phase, reason
	}
	phase, reason := a.paperPhase()
	if a.freeShare() == 0 {
		linear := fmt.Sprintf("solves it, as each constraint is a linear equation %s and the mean degree is at least "+
			"K = %d", Field(a.rule), a.rule.K())
		switch phase {
		case PhaseHard, PhaseNotFactorized, PhaseUnknown:
			return PhaseLinear, "Gaussian elimination " + linear
		case PhaseDense, PhaseMarginal:
			return phase, reason + "; Gaussian elimination also " + linear
		}
	}
	switch {
	case phase != PhaseHard:
		return phase, reason
	case a.rule.Modulus() != 1 && a.graph.mean > float64(a.rule.K())-tie:
		return PhaseUnknown, fmt.Sprintf("there are as many linear equations as variables, though with such unequal "+
			"degrees Gaussian elimination leaves about %.2g N dimensions free", a.freeShare())
	}
	return phase, reason + a.linearRemark()
}

// paperPhase is the phase before shortcuts are thought of.
func (a assessment) paperPhase() (Phase, string) {
	switch {
	case !a.rule.Locked():
		return PhaseNotLocked, "the theory does not apply, as the rule is not locked (it allows two sums in a row)"
	case !a.locked():
		return PhaseNotLocked, "the theory does not apply, as variables of degree below 2 leave the problem not locked"
	case !a.point.uniform:
		return PhaseNotFactorized, "the theory does not apply, as " + unbalancedReason(a.rule)
	}
	switch chains, signal := newFlips(a.rule, a.point, a.graph).growth(), signalGrowth(a.point, a.graph); {
	case signal > 1+tie && a.mixed():
		return PhaseDense, "above l_l, belief propagation is drawn to the planted solution (and reaches it, unless the " +
			"degrees are very unequal)"
	case signal > 1+tie && !a.point.balanced():
		return PhaseDense, "above l_l, belief propagation is drawn to the planted solution, and as a rule finds it in " +
			"a few tries from the uniform fixed point"
	case signal > 1+tie:
		return PhaseDense, "above l_l, belief propagation is drawn to the planted solution, and as a rule finds it"
	case chains > 1-tie && a.point.Entropy < -tie:
		return PhaseUnknown, "the theory does not apply, as these unequal degrees lie below l_d and yet above l_s"
	case chains > 1+tie:
		return PhaseSparse, "below l_d, reinforced belief propagation finds a solution"
	case signal > 1-tie:
		return PhaseMarginal, "marginal, exactly on l_l, where belief propagation starts to find the planted solution"
	case chains > 1-tie:
		return PhaseMarginal, "marginal, exactly on l_d, up to which reinforced belief propagation finds a solution"
	}
	return PhaseHard, "between l_d and l_l no polynomial algorithm is known"
}

// mixed reports degrees that are neither regular nor Poisson, for which the paper's picture needs checking.
func (a assessment) mixed() bool {
	_, poisson := a.degrees.Poisson()
	return !poisson && !a.graph.regular()
}

func (a assessment) locked() bool {
	return a.rule.Locked() && a.graph.mean > 0 && a.graph.degrees[0] >= 2
}

func (a assessment) solutions() (Solutions, float64) {
	switch {
	case a.graph.share(0) > 0 || a.point.uniform && a.point.Entropy > tie:
		return SolutionsMany, 0
	case !a.locked() || !a.point.uniform:
		return SolutionsUnknown, 0
	}
	chains := newFlips(a.rule, a.point, a.graph)
	switch {
	case chains.growth() > 1-tie:
		return SolutionsMany, 0
	case a.point.Entropy > -tie || a.distantSolutions():
		return SolutionsUnknown, 0
	case a.graph.share(2) > 0:
		return SolutionsFew, chains.noLoop()
	}
	return SolutionsSingle, 1
}

// distantSolutions reports whether the planted first moment leaves room for other solutions above l_s. It can when
// degrees are far apart, so that the variables of low degree are underconstrained on their own.
func (a assessment) distantSolutions() bool {
	if !a.mixed() {
		return false
	}
	pairs := newPairs(a.rule, a.graph)
	// The overlaps crowd near 1. A symmetric rule's curve is the same below ½ as above.
	for step := 1.0; step <= 32; step++ {
		t := 1 - step*step/(32*32)
		if (t > 0.5 || !a.rule.Symmetric()) && pairs.entropy(t)-a.point.Entropy > tie {
			return true
		}
	}
	return false
}
