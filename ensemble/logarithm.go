package ensemble

import (
	"math"
	"sync"
)

// These functions use only correctly rounded operations, so they give the same bits on every platform.

// ln is the natural logarithm of a positive number.
func ln(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	return float64(float64(exponent)*math.Ln2) + twiceAtanh((fraction-1)/(fraction+1))
}

// twiceAtanh is ln((1+z)/(1-z)) for |z| up to 0.172.
func twiceAtanh(z float64) float64 {
	square, sum := float64(z*z), 0.0
	for _, c := range [...]float64{2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		sum = float64(sum*square) + c
	}
	return float64(sum * z)
}

const tabulated = 1024

var lnFactorials = sync.OnceValue(func() *[tabulated]float64 {
	var table [tabulated]float64
	for n := 2; n < tabulated; n++ {
		table[n] = table[n-1] + ln(float64(n))
	}
	return &table
})

func lnFactorial(n int) float64 {
	if n < tabulated {
		return lnFactorials()[n]
	}
	const lnSqrt2Pi = 0.9189385332046727
	x := float64(n)
	return float64((x+0.5)*ln(x)) - x + lnSqrt2Pi + 1/(12*x)
}

// lnChoose is the logarithm of a binomial coefficient, for 0 ≤ k ≤ n.
func lnChoose(n, k int) float64 {
	k = min(k, n-k)
	if n-k < tabulated || k > n/4 {
		return lnFactorial(n) - lnFactorial(k) - lnFactorial(n-k)
	}
	// Stirling's formula for n!/(n-k)!, arranged so that nothing cancels when n is huge.
	x, y := float64(n), float64(n-k)
	lnRatio := twiceAtanh(float64(k) / (x + y))
	return float64(float64(k)*(ln(x)-1)) + float64((y+0.5)*lnRatio) + (1/x-1/y)/12 - lnFactorial(k)
}
