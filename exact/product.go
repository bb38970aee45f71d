package exact

import (
	"math"
	"math/big"
	"math/bits"
)

// product multiplies the counts of independent parts.
type product struct {
	factors []*big.Int
	capped  uint64 // the product, or the largest uint64
}

func newProduct(unusedVariables int) *product {
	p := &product{capped: 1}
	p.times(new(big.Int).Lsh(big.NewInt(1), uint(unusedVariables)))
	return p
}

func (p *product) times(count *big.Int) {
	p.factors = append(p.factors, count)
	high, low := bits.Mul64(p.capped, count.Uint64())
	if p.capped = low; high != 0 || !count.IsUint64() {
		p.capped = math.MaxUint64
	}
}

// missing is the least factor that takes the product to the limit, or 0 when there is no limit.
func (p *product) missing(limit uint64) uint64 {
	if limit == 0 {
		return 0
	}
	return (limit-1)/p.capped + 1
}

func (p *product) value() *big.Int { return multiply(p.factors) }

// multiply works by halves, as a running product of very many factors takes quadratic time.
func multiply(factors []*big.Int) *big.Int {
	if len(factors) == 1 {
		return factors[0]
	}
	return new(big.Int).Mul(multiply(factors[:len(factors)/2]), multiply(factors[len(factors)/2:]))
}
