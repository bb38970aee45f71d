package bp

import "math"

// The largest odds of a message or of a cavity field, in bits and as a number.
const (
	certainBits = 24
	certain     = 1 << certainBits
)

// bounded keeps odds between 1/certain and certain. It compares their bits, which is faster and gives the same order.
func bounded(odds float64) float64 {
	const one, span = 1023 << 52, certainBits << 52
	return math.Float64frombits(max(one-span, min(one+span, math.Float64bits(odds))))
}

// wideFloat is the format of a variable's product of odds, which at a high degree no float32 or float64 could hold.
// It is an int32: a signed exponent, and then so many places of mantissa. Odds of 1 are 0, and the order is kept.
type wideFloat struct {
	places uint
	// Past this a product is certain even without any one factor, so only its exponent is out of the ordinary.
	limit int32
}

// newWideFloat has room for the product of so many bounded factors.
func newWideFloat(factors int) wideFloat {
	places := uint(min(22, math.Ilogb(math.MaxInt32/float64(factors*(certainBits+1)))))
	return wideFloat{places, 2 * certainBits << places}
}

// odds is the product, with its exponent cut to the limit.
func (f wideFloat) odds(product int32) float64 {
	mantissa := int32(1)<<(f.places&31) - 1
	cut := max(-f.limit, min(f.limit, product&^mantissa)) | product&mantissa
	return math.Float64frombits(uint64(cut)<<((52-f.places)&63) + 1023<<52)
}

// move is what multiplying a product by the factor adds to it, given its odds.
func (f wideFloat) move(odds, factor float64) int32 {
	shift := (52 - f.places) & 63
	return int32((int64(math.Float64bits(odds*factor)-math.Float64bits(odds)) + 1<<shift>>1) >> shift)
}

func (f wideFloat) times(product int32, factor float64) int32 {
	return product + f.move(f.odds(product), factor)
}

// log2 is the logarithm of the whole product.
func (f wideFloat) log2(product int32) float64 {
	return float64(product>>f.places) + math.Log2(f.odds(product&(1<<f.places-1)))
}

// precision is the relative rounding error of a product.
func (f wideFloat) precision() float64 { return math.Ldexp(1, -int(f.places)) }
