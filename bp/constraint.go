package bp

import "github.com/quietplant/quietplant/csp"

// leastWeight keeps every weight above 0, even that of a value which the rule forbids.
const leastWeight = 0x1p-900

// constraint is the room in which one constraint's messages are worked out.
type constraint struct {
	product     [csp.MaxK]float64 // the odds of each variable
	odds        [csp.MaxK]float64 // in: the cavity odds of each variable
	empty, full [csp.MaxK]float64 // out: the weights of false and of true for it
	rest        [csp.MaxK * (csp.MaxK + 1) / 2]float64
}

// weigh evaluates eq. 1 for all k legs in O(k²). Odds within 2^±24 keep every weight inside a float64's normal range.
//
// Row i of rest gives, for each number of true variables among legs 0..i, the weight of the ways in which the later
// legs complete an allowed sum. seen[r] is the weight of r true variables before leg i.
func (c *constraint) weigh(allowed []float64) {
	k := len(allowed) - 1
	if k <= 4 {
		c.weighFour((*[5]float64)(allowed[:5]))
		return
	}
	var seen [csp.MaxK + 1]float64
	row, at := allowed, 0
	for i := k - 1; i > 0; i-- {
		odds, below := c.odds[i], c.rest[at:at+i+1]
		low, highs := row[0], row[1:][:len(below)]
		for r, high := range highs {
			below[r], low = low+odds*high, high
		}
		row, at = below, at+i+1
	}
	seen[0] = 1
	for i := range k {
		if i == k-1 {
			row = allowed
		} else {
			row, at = c.rest[at-i-2:at], at-i-2
		}
		odds, weights := c.odds[i], seen[:i+1]
		low, highs := row[0], row[1:][:len(weights)]
		empty, full, previous := leastWeight, leastWeight, 0.0
		for r, weight := range weights {
			high := highs[r]
			empty += weight * low
			full += weight * high
			weights[r], previous, low = weight+odds*previous, weight, high
		}
		seen[i+1], c.empty[i], c.full[i] = odds*previous, empty, full
	}
}

// weighFour is weigh for up to four legs, whose loops would cost more than their work. A missing leg has odds of 0.
func (c *constraint) weighFour(allowed *[5]float64) {
	for pair := 0; pair <= 2; pair += 2 {
		u, v := c.odds[2-pair], c.odds[3-pair]
		one, both := u+v, u*v
		// The weights that the other pair gives to 0, 1 and 2 true variables in this one.
		w0 := allowed[0] + one*allowed[1] + both*allowed[2] + leastWeight
		w1 := allowed[1] + one*allowed[2] + both*allowed[3] + leastWeight
		w2 := allowed[2] + one*allowed[3] + both*allowed[4] + leastWeight
		x, y := c.odds[pair], c.odds[pair+1]
		c.empty[pair], c.full[pair] = w0+y*w1, w1+y*w2
		c.empty[pair+1], c.full[pair+1] = w0+x*w1, w1+x*w2
	}
}

// weighAt works out the new messages of the constraint whose first edge is e.
func (s *state) weighAt(c *constraint, e int) {
	format, messages, variables, totals := s.wideFloat, s.message, s.variable, s.total
	for i := range s.k {
		c.product[i] = format.odds(totals[variables[e]])
		c.odds[i] = bounded(c.product[i] / float64(messages[e]))
		e += s.width
	}
	c.weigh(s.allowed[:s.k+1])
}
