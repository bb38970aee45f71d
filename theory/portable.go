package theory

import "math"

// Sampling weights must have the same bits on every platform, which math.Exp, math.Log and a fused x*y+z do not.
// Whatever leads to a weight uses the functions of this file, and mul for each product that is then added.

// mul is a product that the compiler may not fuse with an addition.
func mul(x, y float64) float64 { return float64(x * y) }

func exp(x float64) float64 {
	if x < -700 {
		return 0
	}
	const ln2High = 0x1.62e42feep-1 // its multiples are exact
	twos := math.Round(x / math.Ln2)
	rest := x - mul(twos, ln2High) - mul(twos, math.Ln2-ln2High)
	sum := 1.0
	for n := 13.0; n > 0; n-- {
		sum = 1 + mul(sum, rest/n)
	}
	return math.Ldexp(sum, int(twos))
}

// log takes a positive, finite number.
func log(x float64) float64 {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction+fraction, twos-1
	}
	z := (fraction - 1) / (fraction + 1)
	sum := 0.0
	for n := 21.0; n > 0; n -= 2 {
		sum = 2/n + mul(sum, z*z)
	}
	return mul(z, sum) + mul(float64(twos), math.Ln2)
}

// softplus is log(1 + e^x).
func softplus(x float64) float64 { return max(x, 0) + log(1+exp(-math.Abs(x))) }

// chances turns log odds into the probabilities of true and of false, each to full precision.
func chances(logOdds float64) (yes, no float64) {
	odds := exp(-math.Abs(logOdds))
	if logOdds < 0 {
		return odds / (1 + odds), 1 / (1 + odds)
	}
	return 1 / (1 + odds), odds / (1 + odds)
}

// binomial is exact for n up to csp.MaxK.
func binomial(n, r int) float64 {
	ways := int64(1)
	for i := range r {
		ways = ways * int64(n-i) / int64(i+1)
	}
	return float64(ways)
}

// root finds where f changes sign between a and b, by Ridders' method, which also closes in on a jump.
// If the sign does not change, it returns the end at which f is nearer to zero.
func root(f func(float64) float64, a, b float64) float64 {
	fa, fb := f(a), f(b)
	for fa != 0 && fb != 0 && (fa < 0) != (fb < 0) && math.Abs(b-a) > 1e-15*max(1, math.Abs(a)) {
		mid := a + mul(b-a, 0.5)
		fm := f(mid)
		guess := mid + mul(mid-a, math.Copysign(1, fa)*fm/math.Sqrt(mul(fm, fm)-mul(fa, fb)))
		if math.IsNaN(guess) || math.IsInf(guess, 0) {
			guess = mid
		}
		fg := f(guess)
		switch {
		case (fm < 0) != (fg < 0):
			a, fa = mid, fm
		case (fa < 0) == (fg < 0):
			a, fa = b, fb
		}
		b, fb = guess, fg
	}
	if math.Abs(fa) < math.Abs(fb) {
		return a
	}
	return b
}
