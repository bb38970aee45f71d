package lanes

import (
	"math"
	"math/bits"

	"github.com/quietplant/quietplant/csp"
)

// program is a rule in the form that the scan kernel reads. The kernel knows a constraint by two counts: low, of its
// variables that are 1, and high, of those that may be 1. The sums still in reach are those from low to high.
type program struct {
	rule    csp.Rule // the instance's rule or its complement, whichever has fewer ones
	flipped bool     // it is the complement
	exactly int      // the only allowed sum, or 0
	depth   int      // how far the kernel must count
	// Lists of pairs of levels: first the gaps between allowed sums, then the products that make each bit of a weight.
	terms     []uint32
	occupied  float64 // the share of ones in a satisfied constraint
	untouched float64 // what the weights leave out because every constraint starts with it
}

// level is the row of a kernel's counts that says "at least j", from j = -1, for the low or the high side.
func level(j, side, words int) uint32 { return uint32((2*(j+1) + side) * words) }

func compile(rule csp.Rule, words int) *program {
	p := &program{rule: rule, depth: 1, occupied: occupation(rule), terms: make([]uint32, 0, 64)}
	if p.occupied > 0.5 && !rule.Symmetric() {
		p.rule, p.flipped, p.occupied = rule.Complement(), true, 1-p.occupied
	}
	if allowed := p.rule.Mask(); bits.OnesCount64(allowed) == 1 {
		p.exactly = bits.TrailingZeros64(allowed)
	}
	p.appendList(p.gaps(), words)
	weights := p.weights()
	for bit := range weightBits {
		p.appendList(p.products(weights, bit), words)
	}
	return p
}

func occupation(rule csp.Rule) float64 {
	k, ways, total, ones := rule.K(), 1.0, 0.0, 0.0
	for sum := range k + 1 {
		if rule.Allows(sum) {
			total, ones = total+ways, ones+ways*float64(sum)
		}
		ways = ways * float64(k-sum) / float64(sum+1)
	}
	return ones / total / float64(k)
}

func (p *program) appendList(pairs [][2]int, words int) {
	k := p.rule.K()
	if len(pairs) == 0 { // Kernels take no empty list, and this pair never holds.
		pairs = [][2]int{{k + 1, k + 1}}
	}
	p.terms = append(p.terms, uint32(len(pairs)))
	for _, pair := range pairs {
		p.terms = append(p.terms, level(pair[0], 0, words), level(pair[1], 1, words))
		for _, j := range [...]int{pair[0], pair[1], pair[1] + 1} {
			if j <= k {
				p.depth = max(p.depth, j)
			}
		}
	}
}

// gaps lists the runs of forbidden sums, each with its first sum and the one after its last. A constraint is broken
// when its reach lies in a gap, and forces its open variables when only one end of its reach sticks out.
func (p *program) gaps() (gaps [][2]int) {
	for first, sum := 0, 0; first <= p.rule.K(); sum++ {
		if p.rule.Allows(sum) || sum > p.rule.K() {
			if first < sum {
				gaps = append(gaps, [2]int{first, sum})
			}
			first = sum + 1
		}
	}
	return gaps
}

// reach has bit s set when the open variables of a constraint may sum to s.
func reach(rule csp.Rule, low, high int) uint64 { return rule.Mask() >> low & (2<<(high-low) - 1) }

// undecided reports whether a constraint can be met and leaves its open variables a choice.
func undecided(rule csp.Rule, low, high int) bool {
	sums := reach(rule, low, high)
	return sums > 1 && sums != 1<<(high-low)
}

// weights says, for each low and high count, how much a constraint gains when one of its open variables is set: the
// information in the values that it then forces, plus a discounted share of what it will force later.
func (p *program) weights() [][]float64 {
	const discount = 0.3
	k, one := p.rule.K(), min(max(p.occupied, 0.01), 0.99)
	cells, gain := make([]float64, (k+1)*(k+1)), make([][]float64, k+1)
	for low := range gain {
		gain[low] = cells[low*(k+1):][:k+1]
	}
	ofZero, ofOne := -math.Log(1-one), -math.Log(one)
	worth := func(low, high int) float64 {
		switch {
		case undecided(p.rule, low, high):
			return discount * gain[low][high]
		case p.rule.Allows(low):
			return float64(high-low) * ofZero
		}
		return float64(high-low) * ofOne
	}
	most := 0.0
	for open := 1; open <= k; open++ {
		for low, high := 0, open; high <= k; low, high = low+1, high+1 {
			if undecided(p.rule, low, high) {
				gain[low][high] = one*worth(low+1, high) + (1-one)*worth(low, high-1)
				most = max(most, gain[low][high])
			}
		}
	}
	base := min(gain[0][k], most/2)
	scale := (1<<weightBits - 1) / max(most-base, 1e-9)
	for i := range cells {
		cells[i] = math.Round(max(cells[i]-base, 0) * scale)
	}
	p.untouched = base * scale
	return gain
}

// products writes one bit of the weights as an exclusive or of terms "low ≥ i and high ≥ j". Only the weights of
// undecided constraints matter.
func (p *program) products(weights [][]float64, bit int) (products [][2]int) {
	var sum uint64 // bit j is the value of the terms so far at high = j
	for low, row := range weights {
		for high := low; high < len(row); high++ {
			if undecided(p.rule, low, high) && (uint64(row[high])>>bit^sum>>high)&1 == 1 {
				products, sum = append(products, [2]int{low, high}), sum^math.MaxUint64<<high
			}
		}
	}
	return products
}
