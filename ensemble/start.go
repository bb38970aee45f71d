package ensemble

import "math"

// This file finds some possible census near the fixed point, from which the chain starts.

// drawCensus draws the degrees of n variables and, for a planted instance, gives them values. It reports failure
// after the given number of tries. For a regular graph a failure proves that the size is impossible.
func (l *law) drawCensus(n, tries int, rng *source) (*census, bool) {
	if !l.divisible(n) {
		return nil, false
	}
	if len(l.degrees) == 1 {
		tries = 1
	}
	c := &census{k: l.k, sums: l.sums}
	for try := range tries {
		if l.draw(c, n, try, rng) && l.plant(c, rng) {
			return c, true
		}
	}
	return nil, false
}

// divisible is the quick arithmetic part of deciding a size: some total of n degrees must make whole constraints whose
// occupied legs can be a total of degrees too. These conditions repeat when M grows by spacing × unit.
func (l *law) divisible(n int) bool {
	spacing, unit := 0, 0
	for _, degree := range l.degrees {
		spacing, unit = gcd(spacing, degree-l.degrees[0]), gcd(unit, degree)
	}
	if n < l.k {
		return false
	}
	for step := range l.k * unit {
		legs := n*l.degrees[0] + step*spacing
		if legs%l.k == 0 && legs/l.k*l.sums[0]%gcd(unit, l.modulus) == 0 {
			return true
		}
		if spacing == 0 {
			break
		}
	}
	return false
}

// plant occupies variables until the constraints can take their legs.
func (l *law) plant(c *census, rng *source) bool {
	for i, class := range c.classes {
		c.classes[i].occupy(int(math.Round(float64(class.count[empty]) * l.occupation)))
	}
	if len(c.classes) > 1 {
		return l.steer(c, rng)
	}
	// Beyond this reach the same residues come again, so the search is exhaustive.
	only, reach := &c.classes[0], c.k*(c.k+3)
	for step := 1; step <= 2*reach; step++ {
		if min(only.count[empty], only.count[occupied]) >= 0 && l.fitRows(c) {
			return true
		}
		only.occupy(step * (step%2*2 - 1))
	}
	return false
}

func (c *class) occupy(count int) {
	c.count[empty] -= count
	c.count[occupied] += count
}

// steer is a random walk over the values of variables with several degrees, drawn towards the typical occupied legs.
func (l *law) steer(c *census, rng *source) bool {
	const steps = 256
	goal := float64(float64(c.m*c.k) * l.occupation)
	for range steps {
		if l.fitRows(c) {
			return true
		}
		from := empty
		if (float64(c.margins(occupied).legs) > goal) != (rng.below(4) == 0) {
			from = occupied
		}
		if class := &c.classes[rng.below(len(c.classes))]; class.count[from] > 0 {
			class.occupy(1 - 2*from)
		}
	}
	return false
}

// fitRows gives the constraints sums that add up to the occupied legs, in about the fixed point's shares.
func (l *law) fitRows(c *census) bool {
	zeros, ones := c.margins(empty), c.margins(occupied)
	sums := c.sums
	for len(sums) > 0 && c.k-sums[0] > zeros.columns {
		sums = sums[1:]
	}
	for len(sums) > 0 && sums[len(sums)-1] > ones.columns {
		sums = sums[:len(sums)-1]
	}
	if len(sums) == 0 {
		return false
	}
	coins := newCoins(sums)
	if !coins.pay(c.rows[:], c.m, ones.legs) {
		return false
	}
	// It is possible, so this ends at the latest when all constraints are free.
	for free := c.k; ; free *= 2 {
		clear(c.rows[:])
		m, legs := c.m, ones.legs
		for _, sum := range sums {
			c.rows[sum] = int(float64(max(0, c.m-free)) * l.shares[sum])
			m, legs = m-c.rows[sum], legs-sum*c.rows[sum]
		}
		if coins.pay(c.rows[:], m, legs) {
			return c.realizable(empty, c.margins(empty)) && c.realizable(occupied, c.margins(occupied))
		}
	}
}

// coins writes a total as a given number of allowed sums. A sum is worth its excess over the lowest. Among any span
// coins, some are worth a multiple of the largest, so fewer than span others are ever needed.
type coins struct {
	lowest, span int
	fewest, last []int // for each amount up to span², the fewest coins that make it, and one of them
}

func newCoins(sums []int) coins {
	c := coins{lowest: sums[0], span: sums[len(sums)-1] - sums[0]}
	c.fewest, c.last = make([]int, c.span*c.span+1), make([]int, c.span*c.span+1)
	for amount := 1; amount < len(c.fewest); amount++ {
		c.fewest[amount] = math.MaxInt32
		for _, sum := range sums[1:] {
			if coin := sum - c.lowest; coin <= amount && c.fewest[amount-coin]+1 < c.fewest[amount] {
				c.fewest[amount], c.last[amount] = c.fewest[amount-coin]+1, coin
			}
		}
	}
	return c
}

// pay adds m constraints whose sums make the total to rows, if that is possible.
func (c coins) pay(rows []int, m, total int) bool {
	amount, largest := total-m*c.lowest, 0
	if excess := amount - c.span*c.span; excess > 0 && c.span > 0 {
		largest = (excess + c.span - 1) / c.span
		amount -= largest * c.span
	}
	if amount < 0 || amount >= len(c.fewest) || largest+c.fewest[amount] > m {
		return false
	}
	rows[c.lowest+c.span] += largest
	rows[c.lowest] += m - largest - c.fewest[amount]
	for ; amount > 0; amount -= c.last[amount] {
		rows[c.lowest+c.last[amount]]++
	}
	return true
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
