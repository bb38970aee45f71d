package theory

import (
	"fmt"
	"math"

	"github.com/quietplant/quietplant/csp"
)

// Field words where a rule's constraints are linear equations: "over the integers" or "modulo 2". It is empty if
// they are not.
func Field(rule csp.Rule) string {
	switch modulus := rule.Modulus(); modulus {
	case 0:
		return "over the integers"
	case 1:
		return ""
	default:
		return fmt.Sprint("modulo ", modulus)
	}
}

// ruleShortcut says what makes a rule easy at every degree, if anything does.
func ruleShortcut(rule csp.Rule) (Phase, string) {
	switch {
	case rule.Allows(0):
		return PhaseTrivial, "setting every variable to false solves it"
	case rule.Trivial():
		return PhaseTrivial, "setting every variable to true solves it"
	case rule.Parity(): // as is 1-in-2, the only other rule with K ≤ 2
		return PhaseLinear, "each constraint is an XOR, so Gaussian elimination solves it at any degree"
	}
	return "", ""
}

// rank is the number of independent equations per variable, in any field. It is min(1, l/K) but for very unequal
// degrees, where it is the rank of a sparse random matrix: the least, over the share of variables that the equations
// fix, of a Bethe entropy.
func (a assessment) rank() float64 {
	k := float64(a.rule.K())
	free := max(0, 1-a.graph.mean/k)
	for step := 0.0; step < 64 && a.mixed(); step++ {
		fixed := 1 - step*step/(64*64)
		implied := math.Pow(fixed, k-1)
		free = max(free, a.graph.average(func(l float64) float64 { return math.Pow(1-implied, l) })-
			a.graph.mean/k*(1-implied*(k-(k-1)*fixed)))
	}
	if free < tie {
		return 1
	}
	return 1 - free
}

func (a assessment) freeShare() float64 {
	if a.rule.Modulus() == 1 {
		return 1
	}
	return 1 - a.rank()
}

// searchShare counts the bits, per variable, that this attack must guess: take the constraints as equations in the
// likeliest residue class, hope that a solution obeys all that are used, and try values for the free dimensions until
// one of the solutions turns up. It exposes rules that are nearly linear, or nearly parity.
func (a assessment) searchShare() float64 {
	share, rank := a.freeShare(), a.rank()
	for modulus := 2; modulus <= a.rule.K(); modulus++ {
		for residue := range modulus {
			obey := 0.0
			for sum := residue; sum <= a.rule.K(); sum += modulus {
				obey += a.point.Sums[sum]
			}
			if obey > 0 {
				share = min(share, 1-rank*(1+math.Log2(obey)))
			}
		}
	}
	return max(0, share-max(0, a.point.Entropy)/math.Ln2)
}

// linearRemark ends the reason of a hard ensemble with what linear algebra achieves.
func (a assessment) linearRemark() string {
	remark := ", and the rule implies no linear equation"
	if a.rule.Modulus() != 1 {
		remark = fmt.Sprintf(", and Gaussian elimination leaves about %.2g N dimensions free", a.freeShare())
	}
	const weak, manyBits = 0.1, 40
	if share := max(a.searchShare(), 1e-15); share < weak {
		remark += fmt.Sprintf("; but elimination with guessing needs only about 2^(%.2g N) tries, which is few until N "+
			"nears %s", share, roundNumber(manyBits/share))
	}
	return remark
}

// roundNumber writes a number above 10 with two significant digits.
func roundNumber(x float64) string {
	unit := math.Pow10(int(math.Log10(x)) - 1)
	return fmt.Sprintf("%.7g", math.Round(x/unit)*unit)
}
