package ensemble

import (
	"errors"
	"slices"
	"sync"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

// law is what a spec implies at every N.
type law struct {
	degreeLaw
	rule    csp.Rule
	random  bool
	weights []theory.Weight

	k, modulus int
	sums       []int
	occupation float64   // χ (eq. 9)
	shares     []float64 // x_r (eqs. 10–11)
}

// recentLaws spares a sweep of small instances the search for the fixed point, which costs more than a draw.
var recentLaws struct {
	sync.Mutex
	laws []*law
}

const maxRecentLaws = 64

func (s Spec) law() (*law, error) {
	weights := s.Degrees.Weights()
	recentLaws.Lock()
	defer recentLaws.Unlock()
	for _, l := range recentLaws.laws {
		if l.rule == s.Rule && l.random == s.Random && slices.Equal(l.weights, weights) {
			return l, nil
		}
	}
	l, err := newLaw(s, weights)
	if err == nil {
		recentLaws.laws = append([]*law{l}, recentLaws.laws[:min(len(recentLaws.laws), maxRecentLaws-1)]...)
	}
	return l, err
}

func newLaw(s Spec, weights []theory.Weight) (*law, error) {
	if s.Rule.K() == 0 || s.Degrees.Mean() == 0 {
		return nil, errors.New("an ensemble needs a rule and a distribution of degrees that are not all 0")
	}
	l := &law{rule: s.Rule, random: s.Random, weights: weights, k: s.Rule.K(), sums: []int{0}, shares: []float64{1}}
	l.degreeLaw = newDegreeLaw(weights)
	if s.Random {
		return l, nil
	}
	point, err := theory.Planting(s.Rule, s.Degrees)
	l.sums, l.modulus, l.occupation, l.shares = s.Rule.Sums(), s.Rule.Modulus(), point.Occupied, point.Sums
	return l, err
}
