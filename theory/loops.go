package theory

import (
	"math"

	"github.com/quietplant/quietplant/csp"
)

// flips describes chains of variables of degree 2 that can be flipped together. Entry [s][t] is the mean number of
// such variables of value t that can make up, in one constraint, for the flip of a variable of value s.
type flips [2][2]float64

func newFlips(rule csp.Rule, p FixedPoint, g graph) flips {
	var f flips
	var edges [2]float64
	for r, x := range p.Sums {
		for s, same := range [2]float64{float64(rule.K() - r), float64(r)} {
			edges[s] += x * same
			f[s][1-s] += x * same * (float64(rule.K()) - same)
			if rule.Allows(r + 2 - 4*s) {
				f[s][s] += x * same * (same - 1)
			}
		}
	}
	for s := range f {
		if edges[s] > 0 {
			scale := 2 * g.share(2) / g.mean / edges[s]
			f[s][0], f[s][1] = scale*f[s][0], scale*f[s][1]
		}
	}
	return f
}

// growth is the factor by which the number of chains grows with each step. It is 1 at l_d, which for a symmetric rule
// is eq. 16.
func (f flips) growth() float64 {
	half := (f[0][0] - f[1][1]) / 2
	return (f[0][0]+f[1][1])/2 + math.Sqrt(half*half+f[0][1]*f[1][0])
}

// noLoop is the probability that no chain closes into a loop, if growth is below 1. The number of loops of n ≥ 2
// variables is Poisson with mean tr(fⁿ)/2n, and these means sum to −(log det(1−f) + tr f)/2.
func (f flips) noLoop() float64 {
	return math.Sqrt(((1-f[0][0])*(1-f[1][1]) - f[0][1]*f[1][0]) * math.Exp(f[0][0]+f[1][1]))
}
