package bp

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/hugepage"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/random"
)

// MaxDegree is the most constraints that a variable may be in. The product of a variable's messages loses a binary
// place for each doubling of the largest degree past 19, and has 12 at this one.
const MaxDegree = 20_000

// ErrDegree says that a variable is in more than [MaxDegree] constraints.
var ErrDegree = fmt.Errorf("belief propagation takes degrees up to %d", MaxDegree)

// state is the messages of one run.
type state struct {
	layout
	wideFloat
	options Options
	rng     *rand.Rand
	kernel  kernel.Kind
	allowed [csp.MaxK + 1]float64 // the rule's vector

	message []float32 // of each edge: the odds of true, from the constraint to the variable
	field   []float32 // by rank: the odds that reinforcement adds; nil without it
	total   []int32   // by rank: the product of the variable's messages and field, as a wideFloat
	sweeps  int

	order   []int32  // of the sequential schedule
	workers []worker // of the batched one
}

func newState(ctx context.Context, in *csp.Instance, options Options) (*state, error) {
	options, err := options.resolved(in)
	if err != nil {
		return nil, err
	}
	total := hugepage.Make[int32](in.N() + 1) // the scratch of the set-up too, which would otherwise add to the peak
	for _, v := range in.Legs() {
		total[v]++
	}
	degree := int(slices.Max(total))
	clear(total)
	if degree > MaxDegree {
		return nil, fmt.Errorf("%w, and this instance has %d", ErrDegree, degree)
	}
	s := &state{options: options, wideFloat: newWideFloat(degree + 1), kernel: kernel.Best(), total: total}
	s.rng = rand.New(random.Stream(options.Seed, "bp"))
	for _, sum := range in.Rule().Sums() {
		s.allowed[sum] = 1
	}
	if options.Schedule == Sequential {
		s.layout = plainLayout(in)
	} else if s.layout, err = tiledLayout(ctx, in, total); err != nil {
		return nil, err
	}
	s.message = hugepage.Make[float32](len(s.variable))
	s.start(options.Start)
	return s, nil
}

// start sets the first messages. Until they are set, total holds the planted values.
func (s *state) start(start Start) {
	if start.planted {
		for v, e := range s.legs {
			if start.x[v] {
				s.total[s.variable[e]] = 1
			}
		}
	}
	noise := rand.NewPCG(s.rng.Uint64(), s.rng.Uint64())
	for e, v := range s.variable {
		p := 0.5
		if int(v) < s.n { // the padding stays at ½
			if p += start.lean; start.planted {
				p = float64(s.total[v])
			}
			p = start.order*p + (1-start.order)*float64(int64((noise.Uint64()^start.mirror)>>11))*0x1p-53
		}
		s.message[e] = float32(bounded(p / max(0, 1-p)))
	}
	s.multiply()
}

// multiply works out the totals afresh.
func (s *state) multiply() {
	format, total := s.wideFloat, s.total
	clear(total)
	for v, field := range s.field {
		total[v] = format.times(0, float64(field))
	}
	for e, v := range s.variable {
		total[v] = format.times(total[v], float64(s.message[e]))
	}
}

// sweep updates every message once, unless the context ends, and returns their mean change.
func (s *state) sweep(ctx context.Context) float64 {
	const driftSweeps = 256 // the rounding errors of so many sweeps add up to some tens of a total's last place
	if s.sweeps++; s.sweeps%driftSweeps == 0 {
		s.multiply()
	}
	edges := float64(max(1, len(s.in.Legs())))
	if s.options.Schedule == Sequential {
		return s.sweepSequential(ctx) / edges
	}
	return s.sweepBatched(ctx) / edges
}
