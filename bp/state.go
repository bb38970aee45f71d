package bp

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/random"
)

// MaxDegree is the most constraints that a variable may be in. Messages lose a binary place for each doubling of the
// largest degree past 19, and have 12 at this one.
const MaxDegree = 20_000

// ErrDegree says that a variable is in more than [MaxDegree] constraints.
var ErrDegree = fmt.Errorf("belief propagation takes degrees up to %d", MaxDegree)

// state is the messages of one run.
type state struct {
	layout
	fixedPoint
	in      *csp.Instance
	options Options
	rng     *rand.Rand
	kernel  kernel.Kind
	allowed [csp.MaxK + 1]float64 // the rule's vector

	message []int32 // of each edge, from the constraint to the variable
	total   []int32 // by rank: the sum of the variable's messages, and of its field under reinforcement

	order   []int32  // of the sequential schedule
	workers []worker // of the batched one
}

func newState(ctx context.Context, in *csp.Instance, options Options) (*state, error) {
	options, err := options.resolved(in)
	if err != nil {
		return nil, err
	}
	degree := 0
	if in.N() > 0 {
		degree = int(slices.Max(in.Degrees()))
	}
	if degree > MaxDegree {
		return nil, fmt.Errorf("%w, and this instance has %d", ErrDegree, degree)
	}
	s := &state{in: in, options: options, fixedPoint: newFixedPoint(degree + 1), kernel: kernel.Best()}
	s.rng = rand.New(random.Stream(options.Seed, "bp"))
	for _, sum := range in.Rule().Sums() {
		s.allowed[sum] = 1
	}
	if options.Schedule == Sequential {
		s.layout = plainLayout(in)
	} else if s.layout, err = tiledLayout(ctx, in); err != nil {
		return nil, err
	}
	s.message, s.total = makeLarge(len(s.variable)), makeLarge(in.N()+1)
	s.start(options.Start)
	return s, nil
}

// start sets the first messages. Until they are set, total holds the planted values.
func (s *state) start(start Start) {
	const tiny = 1e-30
	for v, value := range start.x {
		if value {
			s.total[s.rank[v]] = 1
		}
	}
	noise := rand.NewPCG(s.rng.Uint64(), s.rng.Uint64())
	for e, v := range s.edges {
		centre := 0.5
		if start.planted {
			centre = float64(s.total[v])
		}
		p := start.order*centre + (1-start.order)*float64(int64(noise.Uint64()>>11))*0x1p-53
		s.message[e] = s.round(logRatio(p+tiny, 1-p+tiny))
	}
	clear(s.total)
	for e, v := range s.variable {
		s.total[v] += s.message[e]
	}
}

// sweep updates every message once, unless the context ends, and returns their mean change.
func (s *state) sweep(ctx context.Context) float64 {
	edges := float64(max(1, len(s.in.Legs())))
	if s.options.Schedule == Sequential {
		return s.sweepSequential(ctx) / edges
	}
	return s.sweepBatched(ctx) / edges
}
