package ensemble

import (
	"fmt"

	"github.com/quietplant/quietplant/csp"
)

// Unequal degrees are redrawn until they fit. A size that passes the check is all but sure to pass a draw.
const (
	checkTries = 1 << 9
	drawTries  = 1 << 14
)

// searchReach bounds the search for a possible size. Those of a regular graph are at most K² apart.
const searchReach = 2 * csp.MaxK * csp.MaxK

// SizeError reports that an ensemble has no instance of size N or, with unequal degrees, too few to find one.
type SizeError struct {
	Spec
	Below, Above int // the nearest possible sizes, or 0 where there is none nearby
}

func (e *SizeError) Error() string {
	nearest := "no size near it is possible"
	switch {
	case e.Below > 0 && e.Above > 0:
		nearest = fmt.Sprintf("the nearest possible sizes are %d and %d", e.Below, e.Above)
	case e.Below+e.Above > 0:
		nearest = fmt.Sprintf("the nearest possible size is %d", e.Below+e.Above)
	}
	return fmt.Sprintf("N = %d is impossible for %v, as %s; %s", e.N, e.Rule, e.cause(), nearest)
}

func (e *SizeError) cause() string {
	k := e.Rule.K()
	degree, regular := e.Degrees.Regular()
	switch {
	case e.N < k:
		return fmt.Sprintf("a constraint needs %d different variables", k)
	case !regular:
		return "these degrees never, or too seldom, fill whole constraints without a repeated variable"
	case e.N*degree%k != 0:
		return fmt.Sprintf("%d legs at degree %d do not make whole constraints of %d", e.N*degree, degree, k)
	}
	return fmt.Sprintf("at degree %d no number of true variables gives every constraint an allowed sum", degree)
}

// Check reports, without drawing a graph, why [Generate] would refuse the spec: a [*SizeError], a size past the limits
// of package csp, or an error that wraps [theory.ErrNotFactorized].
func (s Spec) Check() error {
	_, err := s.drawCensus(checkTries, newSource("", "check"))
	return err
}

// Nearest returns the largest possible size up to N and the smallest from N on; both are N if that is possible.
// Either is 0 if there is none nearby.
func (s Spec) Nearest() (below, above int) {
	l, err := s.law()
	if err != nil {
		return 0, 0
	}
	return s.search(l, min(s.N, s.maxN()), -1), s.search(l, max(s.N, l.k), 1)
}

// search returns the first possible size from n on, in the given direction, or 0.
func (s Spec) search(l *law, n, direction int) int {
	for left, maxN := searchReach, s.maxN(); left > 0 && n >= l.k && n <= maxN; left, n = left-1, n+direction {
		if _, ok := l.drawCensus(n, checkTries, newSource("", "check")); ok {
			return n
		}
	}
	return 0
}

func (s Spec) maxN() int { return int(min(csp.MaxN, csp.MaxEdges/s.Degrees.Mean())) }

func (s Spec) drawCensus(tries int, rng *source) (*census, error) {
	l, err := s.law()
	if err != nil {
		return nil, err
	}
	if s.N > s.maxN() {
		return nil, fmt.Errorf("%d variables are past the limit of %d at this degree (%d variables, %d edges)",
			s.N, s.maxN(), csp.MaxN, csp.MaxEdges)
	}
	c, ok := l.drawCensus(s.N, tries, rng)
	if !ok {
		return nil, &SizeError{s, s.search(l, max(s.N, 1)-1, -1), s.search(l, max(s.N+1, l.k), 1)}
	}
	if c.m*c.k > csp.MaxEdges {
		return nil, fmt.Errorf("%d edges are past the limit of %d", c.m*c.k, csp.MaxEdges)
	}
	return c, nil
}
