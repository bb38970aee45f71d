package ensemble

import (
	"cmp"
	"math"
	"slices"
)

// The census is drawn by a Metropolis chain. Its steps are as long as the fluctuations, so it mixes in a number of
// steps that does not grow with N. (The paper's recipe, independent draws until the legs match, makes the fluctuations
// too small, and then the planted assignment is not uniform among the solutions.)

// chainSteps grows with the pairs of sums because, when constraints are few, most proposals move one that is not there.
func chainSteps(shifts, sums int) int { return 96*shifts + 64*sums*sums }

// shift moves variables from empty to occupied, or constraints from one sum to another.
type shift struct {
	from, to *int
	legs     int // what one unit adds to the occupied legs of the variables less those of the constraints
	spread   int // about two standard deviations, in units
}

func newShift(from, to *int, legs int) shift {
	a, b := float64(*from+1), float64(*to+1)
	return shift{from, to, legs, 1 + int(2*math.Sqrt(a*b/(a+b)))}
}

func (s shift) apply(units int) { *s.from, *s.to = *s.from-units, *s.to+units }

func (s shift) valid() bool { return *s.from >= 0 && *s.to >= 0 }

// shifts lists the ways in which the census can change, the one that moves most legs first.
func (c *census) shifts() []shift {
	var shifts []shift
	for i := range c.classes {
		count := &c.classes[i].count
		shifts = append(shifts, newShift(&count[empty], &count[occupied], c.classes[i].degree))
	}
	commonest := slices.MaxFunc(c.sums, func(r, s int) int { return cmp.Compare(c.rows[r], c.rows[s]) })
	for i, to := range c.sums {
		for j, from := range c.sums[:i] {
			if j == i-1 || from == commonest || to == commonest {
				shifts = append(shifts, newShift(&c.rows[from], &c.rows[to], from-to))
			}
		}
	}
	reach := func(s shift) int { return s.spread * max(s.legs, -s.legs) }
	slices.SortStableFunc(shifts, func(s, t shift) int { return cmp.Compare(reach(t), reach(s)) })
	return shifts
}

// equilibrate draws the values and sums from their law, given the degrees. It reports whether they had any freedom.
func (c *census) equilibrate(rng *source) bool {
	shifts := c.shifts()
	if len(shifts) == 1 {
		return false
	}
	weight := c.lnWeight()
	for step := range chainSteps(len(shifts), len(c.sums)) {
		proposal := propose(shifts, step%len(shifts), rng)
		if proposal.apply(1) {
			if next := c.lnWeight(); next >= weight || next-weight > ln(rng.unit()) {
				weight = next
				continue
			}
		}
		proposal.apply(-1)
	}
	return true
}

// proposal is a combination of shifts that keeps the legs matched.
type proposal struct {
	shifts [3]shift
	units  [3]int
}

// propose makes a long step in one shift, perhaps a short one in another, and balances them with a third. It does not
// look at the census, and a proposal is as likely as its opposite.
func propose(shifts []shift, lead int, rng *source) proposal {
	other := func() shift { return shifts[(lead+1+rng.below(len(shifts)-1))%len(shifts)] }
	p := proposal{shifts: [3]shift{shifts[lead], other(), shifts[0]}}
	coins := rng.below(1 << 8)
	if coins&1 == 0 || lead == 0 {
		p.shifts[2] = other()
	}
	p.units[0] = (1 + rng.below(1+shifts[lead].spread>>(coins>>1&3))) * (coins>>2&2 - 1)
	p.units[1] = [8]int{-2, -1, 1, 2}[coins>>4&7]
	legs := p.units[0]*p.shifts[0].legs + p.units[1]*p.shifts[1].legs
	if legs != 0 {
		common := gcd(legs, p.shifts[2].legs)
		scale := p.shifts[2].legs / common
		p.units = [3]int{p.units[0] * scale, p.units[1] * scale, -legs / common}
	}
	return p
}

// apply makes the proposal or, with the sign -1, takes it back. It reports whether no count is negative.
func (p *proposal) apply(sign int) bool {
	for i, s := range p.shifts {
		s.apply(sign * p.units[i])
	}
	return p.shifts[0].valid() && p.shifts[1].valid() && p.shifts[2].valid()
}
