package theory

import (
	"math"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// tie is how near two numbers of order 1 must be to count as equal. Rounding errors stay far below it.
const tie = 1e-10

// landscape finds the stationary points of a rule's annealed entropy. On a regular graph these are the uniform fixed
// points of BP (eqs. 7–8); on any other, only those are whose messages are ½, 0 or 1.
//
// The one unknown is the field: the log odds that each variable sends to a constraint. Iterating the equations would
// oscillate or miss points, so a grid of fields brackets every root.
type landscape struct {
	rule         csp.Rule
	k            float64
	ways         []float64 // the allowed assignments of a constraint, by their sum
	fields, odds []float64 // the grid, and tilt's log odds on it
	centred      bool      // messages of ½ are a fixed point
}

func newLandscape(rule csp.Rule) *landscape {
	s := &landscape{rule: rule, k: float64(rule.K()), ways: make([]float64, rule.K()+1)}
	drift := 0.0
	for _, r := range rule.Sums() {
		s.ways[r] = binomial(rule.K(), r)
		drift += mul(s.ways[r], float64(2*r-rule.K()))
	}
	s.centred = drift == 0
	if rule.Modulus() == 0 {
		return s
	}
	// Unless a constraint can be all false or all true, the field is under log(K−1). The grid is finest round 0,
	// where mirror points are born.
	steps := 128
	if rule.Trivial() {
		steps = 256
	}
	for i := -steps; i <= steps; i++ {
		field := mul(float64(i), math.Abs(float64(i))/4096)
		if field > 0 && rule.Symmetric() {
			break
		}
		odds, _ := s.tilt(field)
		s.fields, s.odds = append(s.fields, field), append(s.odds, odds)
	}
	return s
}

// tilt gives the log odds that a variable of a constraint is true under a field, and the constraint's partition sum.
func (s *landscape) tilt(field float64) (odds, partition float64) {
	u := exp(field)
	var ones, zeros float64
	for r, ways := range slices.Backward(s.ways) {
		ones, zeros = mul(ones, u)+mul(ways, float64(r)), mul(zeros, u)+mul(ways, s.k-float64(r))
	}
	return log(ones / zeros), (ones + zeros) / s.k
}

// stationary lists the stationary points, the dominant one first.
func (s *landscape) stationary(g graph) []FixedPoint {
	var points []FixedPoint
	if g.mean == 0 {
		return []FixedPoint{{Occupied: 0.5, Message: 0.5, Sums: make([]float64, len(s.ways)), Entropy: math.Ln2}}
	}
	if s.centred {
		points = append(points, s.point(g, 0, 0))
	} else if s.rule.Modulus() == 0 && !s.rule.Trivial() {
		odds, _ := s.tilt(0)
		message := root(func(message float64) float64 { return g.edgeOdds(message) - odds }, 0, odds+odds)
		points = append(points, s.point(g, odds-message, message))
	}
	for _, field := range s.roots(g) {
		odds, _ := s.tilt(field)
		p := s.point(g, field, odds-field)
		if points = append(points, p); s.rule.Symmetric() {
			points = append(points, p.mirror())
		}
	}
	if s.rule.Allows(0) {
		points = append(points, allFalse(s.rule, g))
	}
	if s.rule.Allows(s.rule.K()) {
		points = append(points, allFalse(s.rule.Complement(), g).mirror())
	}
	// The sort is stable, so ties go to ½, and then to the point with fewer true variables.
	slices.SortStableFunc(points, func(p, q FixedPoint) int {
		if gap := q.Entropy - p.Entropy; math.Abs(gap) > 1e-14*(g.mean+10) {
			return int(math.Copysign(1, gap))
		}
		return 0
	})
	return points
}

// roots lists the fields at which variables and constraints agree on the share of true edges, but for a centred
// rule's 0 and a symmetric rule's positive ones.
func (s *landscape) roots(g graph) []float64 {
	mismatch := func(field float64) float64 {
		odds, _ := s.tilt(field)
		return g.edgeOdds(odds-field) - odds
	}
	var roots []float64
	var lastField, last float64
	for i, field := range s.fields {
		value := g.edgeOdds(s.odds[i]-field) - s.odds[i]
		if field == 0 && s.centred {
			last = 0
		}
		if math.Abs(value) < 1e-14*(g.mean+10) { // its sign would be noise
			continue
		}
		if last*value < 0 {
			roots = append(roots, root(mismatch, lastField, field))
		}
		lastField, last = field, value
	}
	return roots
}

// point evaluates eqs. 9–14 and 28, given the log odds that variables and that constraints send.
func (s *landscape) point(g graph, field, message float64) FixedPoint {
	odds, partition := s.tilt(field)
	p := FixedPoint{Sums: make([]float64, len(s.ways)), uniform: g.regular() || field == 0 && s.centred}
	p.Message, _ = chances(message)
	p.Occupied = 0.5
	if message != 0 {
		p.Occupied = g.average(func(l float64) float64 { yes, _ := chances(mul(l, message)); return yes })
	}
	p.Entropy = g.average(func(l float64) float64 { return softplus(mul(l, message)) }) +
		mul(g.mean, log(partition)/s.k-softplus(field+message))

	// λ is the correlation between two variables of a constraint. At ½ every term of its sum is an exact integer.
	yes, no := chances(odds)
	u, power, total, pairs := exp(field), 1.0, 0.0, 0.0
	for r, ways := range s.ways {
		p.Sums[r] = mul(ways, power)
		ones, zeros := float64(r), s.k-float64(r)
		lean := mul(ones, no) - mul(zeros, yes)
		pairs += mul(p.Sums[r], mul(lean, lean)-mul(ones, no*no)-mul(zeros, yes*yes))
		total, power = total+p.Sums[r], power*u
	}
	for r := range p.Sums {
		p.Sums[r] /= total
	}
	if s.k > 1 {
		p.Lambda = pairs / (total * yes * no * s.k * (s.k - 1))
	}
	return p
}

// allFalse is the end of the landscape at which no variable of a constraint is true.
func allFalse(rule csp.Rule, g graph) FixedPoint {
	p := FixedPoint{Sums: make([]float64, rule.K()+1), Entropy: mul(g.share(0), math.Ln2)}
	p.Sums[0] = 1
	p.uniform = !rule.Allows(1) && g.degrees[0] > 0 && (g.degrees[0] > 1 || rule.Modulus() == 0)
	return p
}
