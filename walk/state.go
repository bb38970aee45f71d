package walk

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/random"
)

// DefaultMaxSweeps bounds a search whose options set no limit.
const DefaultMaxSweeps = 100_000

// Options tune a search. The zero value is a good one.
type Options struct {
	Start     csp.Assignment // is not changed; nil for a random one, or for the solution that a trivial rule has
	MaxSweeps int            // a sweep is N looks at a variable
	Seed      string
	// Noise is the chance that Search accepts a flip which adds one to the energy. By default it falls from 0.3 to
	// 0.003 again and again, more slowly each time.
	Noise float64
}

// Result is where a search ended.
type Result struct {
	Assignment csp.Assignment
	Violated   int // the constraints that it breaks; 0 for a solution
	Sweeps     int // rounded up
}

// state is an assignment with its violated constraints. The energy of a constraint is the distance from its sum to the
// nearest allowed one.
type state struct {
	in        *csp.Instance
	incidence csp.Incidence
	rng       *rand.PCG
	x         csp.Assignment
	energy    [256]int8 // by sum; a step outside 0..K wraps round harmlessly
	sum       []uint8
	violated  []int32
	place     []int32 // of each violated constraint in that list
	looks     int64   // the work so far
	maxSweeps int
}

func newState(in *csp.Instance, options Options) (*state, error) {
	switch {
	case options.Start != nil && len(options.Start) != in.N():
		return nil, fmt.Errorf("the start has %d values for %d variables", len(options.Start), in.N())
	case options.MaxSweeps < 0:
		return nil, errors.New("the limit of sweeps is negative")
	case !(options.Noise >= 0 && options.Noise <= 1):
		return nil, fmt.Errorf("the noise is %v, and must be from 0 to 1", options.Noise)
	}
	stream := random.Stream(options.Seed, "walk")
	s := &state{
		in: in, incidence: in.Incidence(), rng: rand.NewPCG(stream.Uint64(), stream.Uint64()),
		x: slices.Clone(options.Start), sum: make([]uint8, in.M()), place: make([]int32, in.M()),
		maxSweeps: options.MaxSweeps,
	}
	if s.maxSweeps == 0 {
		s.maxSweeps = DefaultMaxSweeps
	}
	rule := in.Rule()
	if s.x == nil {
		s.x = make(csp.Assignment, in.N())
		for v := range s.x {
			s.x[v] = !rule.Allows(0) && (rule.Trivial() || s.below(2) == 1)
		}
	}
	for sum := -1; sum <= rule.K()+1; sum++ {
		for gap := &s.energy[uint8(sum)]; !rule.Allows(sum-int(*gap)) && !rule.Allows(sum+int(*gap)); {
			*gap++
		}
	}
	for a := range int32(in.M()) {
		for _, v := range in.Constraint(int(a)) {
			if s.x[v] {
				s.sum[a]++
			}
		}
		if s.energy[s.sum[a]] > 0 {
			s.add(a)
		}
	}
	return s, nil
}

// below draws from 0..n-1, with a bias of at most n/2^64.
func (s *state) below(n int) int {
	high, _ := bits.Mul64(s.rng.Uint64(), uint64(n))
	return int(high)
}

func (s *state) add(a int32) {
	s.place[a] = int32(len(s.violated))
	s.violated = append(s.violated, a)
}

func (s *state) remove(a int32) {
	last := s.violated[len(s.violated)-1]
	s.violated[s.place[a]], s.place[last] = last, s.place[a]
	s.violated = s.violated[:len(s.violated)-1]
}

// step is what flipping v adds to a sum: 1, or -1 modulo 256.
func (s *state) step(v int32) uint8 {
	if s.x[v] {
		return 255
	}
	return 1
}

// cost is what adding step to a sum adds to the energy.
func (s *state) cost(sum, step uint8) int { return int(s.energy[sum+step] - s.energy[sum]) }

func (s *state) flip(v int32) {
	step := s.step(v)
	s.x[v] = !s.x[v]
	for _, a := range s.incidence.Of(v) {
		was := s.energy[s.sum[a]]
		s.sum[a] += step
		switch now := s.energy[s.sum[a]]; {
		case was == 0 && now > 0:
			s.add(a)
		case was > 0 && now == 0:
			s.remove(a)
		}
	}
}

func (s *state) sweeps() int {
	n := int64(max(1, s.in.N()))
	return int((s.looks + n - 1) / n)
}

// active reports whether there is work left to do, and leave to do it.
func (s *state) active() bool { return len(s.violated) > 0 && s.sweeps() < s.maxSweeps }

func (s *state) result() Result { return Result{s.x, len(s.violated), s.sweeps()} }
