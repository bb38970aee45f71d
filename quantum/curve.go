package quantum

import (
	"cmp"
	"math"
	"slices"
)

const (
	gapTolerance = 1e-3 // no s has a gap below the reported one by more than this share
	sTolerance   = 1e-3
	narrowest    = 1e-9 // rounding spoils the bound on a narrower interval
	coarseSteps  = 4
	usualPoints  = 25 // of a search, for showing progress
)

// curve is the levels computed so far, by increasing s, from 0 to 1.
type curve []Levels

// refine adds points until the global minimum is known.
func (c *curve) refine(options Options, levels func(s float64) (Levels, error)) error {
	steps := options.Steps
	if steps < 2 {
		steps = coarseSteps
	}
	for step := 1; ; step++ {
		if options.Progress != nil {
			options.Progress(float64(step-1) / float64(max(steps+usualPoints, step+1)))
		}
		s, needed := float64(step)/float64(steps), true
		if step >= steps {
			s, needed = c.next()
		}
		if !needed {
			return nil
		}
		point, err := levels(s)
		if err != nil {
			return err
		}
		i, _ := slices.BinarySearchFunc(*c, s, func(l Levels, s float64) int { return cmp.Compare(l.S, s) })
		*c = slices.Insert(*c, i, point)
	}
}

// lowest is the index of the smallest gap.
func (c curve) lowest() (lowest int) {
	for i, point := range c {
		if point.Gap() < c[lowest].Gap() {
			lowest = i
		}
	}
	return lowest
}

// next chooses where to compute: in the interval that could hide the smallest gap, and once none can hide a smaller
// one than is known, beside the minimum until it is bracketed.
func (c curve) next() (s float64, needed bool) {
	best := c.lowest()
	vertex, least := c.vertex(best), c[best].Gap()*(1-gapTolerance)
	for i := range len(c) - 1 {
		from, width := c[i].S, c[i+1].S-c[i].S
		if bound, at := c.bound(i); bound < least && width > narrowest {
			if vertex > from+width/10 && vertex < from+width*9/10 {
				at = vertex
			} else {
				at = min(max(at, from+width/3), from+width*2/3)
			}
			least, s, needed = bound, at, true
		}
	}
	if needed {
		return s, true
	}
	left, centre, right := c[max(best-1, 0)].S, c[best].S, c[min(best+1, len(c)-1)].S
	switch {
	case math.Abs(vertex-centre) > sTolerance/2: // it is at most half way to a neighbour
		return vertex, true
	case centre-left > sTolerance:
		return centre - 0.8*sTolerance, true
	case right-centre > sTolerance:
		return centre + 0.8*sTolerance, true
	}
	return 0, false
}

// vertex is the minimum of the parabola through the squared gap at point i and its neighbours, or NaN at an end.
// Where two levels avoid crossing, the squared gap is a parabola however sharp the minimum.
func (c curve) vertex(i int) float64 {
	if i == 0 || i == len(c)-1 {
		return math.NaN()
	}
	slope := func(a, b Levels) float64 { return (b.Gap()*b.Gap() - a.Gap()*a.Gap()) / (b.S - a.S) }
	falling, rising := slope(c[i-1], c[i]), slope(c[i], c[i+1])
	return (c[i-1].S + c[i].S + (c[i+1].S-c[i-1].S)*falling/(falling-rising)) / 2
}

// bound is a lower bound on the gap between points i and i+1, and where it is reached.
//
// H is affine in s, so both the ground energy E₀ and the sum E₀+E₁ are concave (Ky Fan). The sum lies above its chord,
// E₀ lies below the extended chords of the neighbouring intervals, and the gap is the sum minus 2E₀.
func (c curve) bound(i int) (gap, s float64) {
	a, b := c[i], c[i+1]
	slope := func(j int) float64 { return (c[j+1].Ground - c[j].Ground) / (c[j+1].S - c[j].S) }
	var ground float64 // the most that E₀ can be at s, which is where it can be furthest above its own chord
	switch {
	case i == 0:
		s, ground = a.S, b.Ground-slope(i+1)*(b.S-a.S)
	case i == len(c)-2:
		s, ground = b.S, a.Ground+slope(i-1)*(b.S-a.S)
	default:
		share := 0.5
		if bend := slope(i-1) - slope(i+1); bend > 0 {
			share = min(max((slope(i)-slope(i+1))/bend, 0), 1)
		}
		s, ground = a.S+share*(b.S-a.S), a.Ground+slope(i-1)*share*(b.S-a.S)
	}
	sumA, sumB := a.Ground+a.Excited, b.Ground+b.Excited
	return sumA + (sumB-sumA)*(s-a.S)/(b.S-a.S) - 2*ground, s
}
