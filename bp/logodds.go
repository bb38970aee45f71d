package bp

import "math"

// certainty is the largest log-odds of a message or a cavity field, in bits.
const certainty = 24

// Minimax polynomials, good to about 10^-7.
const (
	exp1, exp2, exp3, exp4, exp5 = 0.693146978, 0.24022242, 0.0555073376, 0.00967151798, 0.00132647423
	log1, log3, log5             = 2.88539317, 0.96118565, 0.607168159
)

// power is 2^x for |x| < 1000, several times faster than math.Exp2.
func power(x float64) float64 {
	const rounder = 3 << 51 // adding it leaves the nearest integer in the low bits
	shifted := x + rounder
	f := x - (shifted - rounder)
	p := 1 + f*(exp1+f*(exp2+f*(exp3+f*(exp4+f*exp5))))
	return math.Float64frombits(math.Float64bits(p) + math.Float64bits(shifted)<<52)
}

// logRatio is log2(a/b) for positive a and b. It moves b's exponent next to a's, and sums the series of atanh.
func logRatio(a, b float64) float64 {
	whole := int64(math.Float64bits(a)-math.Float64bits(b)+1<<51) >> 52
	b = math.Float64frombits(math.Float64bits(b) + uint64(whole)<<52)
	s := (a - b) / (a + b)
	return float64(whole) + s*(log1+s*s*(log3+s*s*log5))
}

// fixedPoint is the format of stored log-odds: integers, with this many binary places.
type fixedPoint struct {
	places    int
	one, unit float64 // 2^places and its inverse
	limit     int32   // certainty, in this format
}

// newFixedPoint has room for the sum of so many messages.
func newFixedPoint(terms int) fixedPoint {
	places := min(22, math.Ilogb(math.MaxInt32/float64(terms*(certainty+1))))
	return fixedPoint{places, math.Ldexp(1, places), math.Ldexp(1, -places), certainty << places}
}

func (f *fixedPoint) clamp(h int32) int32 { return max(-f.limit, min(f.limit, h)) }

// round converts bits to the nearest stored value within the limit.
func (f *fixedPoint) round(bits float64) int32 {
	return int32(max(-int64(f.limit), min(int64(f.limit), nearest(bits*f.one))))
}

// nearest rounds |x| < 2^51 to an integer without a branch.
func nearest(x float64) int64 {
	const rounder = 3 << 51
	return int64(math.Float64bits(x+rounder) - math.Float64bits(rounder))
}

func (f *fixedPoint) bits(h int32) float64 { return float64(h) * f.unit }

// probability is the chance of true at the log-odds h.
func (f *fixedPoint) probability(h int32) float64 { return 1 / (1 + math.Exp2(-f.bits(h))) }
