package ensemble

import (
	"cmp"
	"math"
	"slices"

	"github.com/quietplant/quietplant/theory"
)

// degreeLaw draws independent degrees, conditioned on their total (section 2). It draws how many variables have each
// degree but the two commonest. The total then decides those two counts, and their chance decides whether to keep all.
type degreeLaw struct {
	degrees         []int
	hazards         []float64 // the chance of each degree, given that it is none of those drawn before; 0 for the two
	low, high       int       // the positions of the two
	pair, highShare float64   // the chance of either of the two, and the higher one's share of that
	mean, variance  float64
}

func newDegreeLaw(weights []theory.Weight) degreeLaw {
	d := degreeLaw{degrees: make([]int, len(weights)), hazards: make([]float64, len(weights))}
	order := make([]int, len(weights))
	for i, weight := range weights {
		order[i], d.degrees[i] = i, weight.Degree
		d.mean += float64(weight.Share * float64(weight.Degree))
	}
	if len(weights) == 1 {
		return d
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(weights[j].Share, weights[i].Share) })
	d.low, d.high = min(order[0], order[1]), max(order[0], order[1])
	d.pair = weights[d.low].Share + weights[d.high].Share
	d.highShare = weights[d.high].Share / d.pair
	tail := d.pair
	for i, weight := range slices.Backward(weights) {
		gap := float64(weight.Degree) - d.mean
		d.variance += float64(weight.Share * float64(gap*gap))
		if i != d.low && i != d.high {
			tail += weight.Share
			d.hazards[i] = weight.Share / tail
		}
	}
	return d
}

// draw makes n empty variables that fill whole constraints without double edges, or reports failure. M is the whole
// number nearest to N·mean/K. Where that does not come about in many tries, later tries let it stray.
func (d *degreeLaw) draw(c *census, n, try int, rng *source) bool {
	const strictTries, triesPerDoubling = 32, 8
	if len(d.degrees) == 1 {
		c.classes, c.m = []class{{d.degrees[0], [2]int{empty: n}}}, n*d.degrees[0]/c.k
		return c.m*c.k == n*d.degrees[0] && d.degrees[0] <= c.m
	}
	deviation := math.Sqrt(float64(n) * d.variance)
	nearest, stray := int(float64(float64(n)*d.mean)/float64(c.k)+0.500001), 0
	if try >= strictTries {
		stray = min(1<<min(24, (try-strictTries)/triesPerDoubling), c.k+int(3*deviation)/c.k)
	}
	lnBound, pairVariance := d.lnBound(n), float64(d.fewestInPair(n))*float64(d.highShare*(1-d.highShare))
	// A draw succeeds about once in so many, as the total is nearly Gaussian.
	for range 1 + int(2.5*deviation/math.Sqrt(1+float64(4*pairVariance))) {
		if c.m = nearest - stray + rng.below(2*stray+1); c.m > 0 && d.fill(c, n, lnBound, rng) {
			return c.classes[len(c.classes)-1].degree <= c.m
		}
	}
	return false
}

// fill is one draw of the degrees for c.m constraints.
func (d *degreeLaw) fill(c *census, n int, lnBound float64, rng *source) bool {
	c.classes = c.classes[:0]
	legs := c.m * c.k
	for i, degree := range d.degrees {
		count := 0
		if n > 0 && d.hazards[i] > 0 {
			count = rng.binomial(n, d.hazards[i])
		}
		c.classes = append(c.classes, class{degree, [2]int{empty: count}})
		n, legs = n-count, legs-count*degree
	}
	excess, gap := legs-n*d.degrees[d.low], d.degrees[d.high]-d.degrees[d.low]
	high := excess / gap
	if excess < 0 || excess%gap != 0 || high > n || d.lnChance(n, high)-lnBound < ln(rng.unit()) {
		return false
	}
	c.classes[d.low].count[empty], c.classes[d.high].count[empty] = n-high, high
	c.classes = slices.DeleteFunc(c.classes, func(class class) bool { return class.count[empty] == 0 })
	return true
}

// lnChance is the logarithm of the chance that so many of n variables of the two degrees have the higher one.
func (d *degreeLaw) lnChance(n, high int) float64 {
	chance := lnChoose(n, high) + float64(float64(high)*ln(d.highShare))
	if high < n {
		chance += float64(float64(n-high) * ln(max(1-d.highShare, 0x1p-53)))
	}
	return chance
}

// fewestInPair is eight standard deviations below the usual number of variables that have the two degrees.
func (d *degreeLaw) fewestInPair(n int) int {
	usual := float64(float64(n) * d.pair)
	return max(0, int(usual-float64(8*math.Sqrt(usual*max(0, 1-d.pair)))))
}

// lnBound bounds lnChance: the chance of the likeliest count only falls as the variables get more.
func (d *degreeLaw) lnBound(n int) float64 {
	n = d.fewestInPair(n)
	return d.lnChance(n, min(n, int(float64(n+1)*d.highShare)))
}
