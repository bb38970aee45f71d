package bp

import (
	"cmp"
	"fmt"
	"math"
	"runtime"

	"github.com/quietplant/quietplant/csp"
)

// Schedule is the order in which a sweep updates the constraints.
type Schedule int

const (
	// Batched updates constraints that share no variable together, on vector units and all cores.
	Batched Schedule = iota
	// Sequential updates one constraint at a time in a fresh random order (section 6.2).
	Sequential
)

// Off means no Damping or no Tolerance, since 0 means the default.
const Off = -1

// The defaults of [Options].
const (
	DefaultDamping   = 0.5
	DefaultMaxSweeps = 2000
)

// Options tune a run. The zero value is a fast run from a random start.
type Options struct {
	Schedule Schedule
	Start    Start
	Damping  float64 // the share of the old message that is kept, below 1
	// Tolerance stops the run once the mean change of a message in a sweep is below it. The default is a stricter
	// rule, which a slow escape from the uniform point does not meet: ten sweeps under 10^-6, without growth.
	Tolerance float64
	MaxSweeps int
	Seed      string
	Threads   int           // 0 means all cores
	Trace     func(*Result) // called after each sweep with the result so far, which the next sweep overwrites
}

// Paper returns the options of section 6.2. Just above l_l its tolerance stops too soon, near the uniform point.
func Paper(seed string) Options {
	return Options{Schedule: Sequential, Damping: 0.5, Tolerance: 0.002, Seed: seed}
}

// resolved checks the options and fills in the defaults.
func (o Options) resolved(in *csp.Instance) (Options, error) {
	switch {
	case o.Schedule != Batched && o.Schedule != Sequential:
		return o, fmt.Errorf("there is no schedule %d", o.Schedule)
	case o.Damping != Off && !(o.Damping >= 0 && o.Damping < 1):
		return o, fmt.Errorf("the damping is %v, and must be at least 0 and below 1", o.Damping)
	case o.Tolerance != Off && !(o.Tolerance >= 0):
		return o, fmt.Errorf("the tolerance is %v, and must be at least 0", o.Tolerance)
	case o.MaxSweeps < 0:
		return o, fmt.Errorf("the limit of %d sweeps is negative", o.MaxSweeps)
	case o.Threads < 0:
		return o, fmt.Errorf("the number of threads, %d, is negative", o.Threads)
	case !(o.Start.order >= 0 && o.Start.order <= 1):
		return o, fmt.Errorf("the noise is %v, and must be from 0 to 1", 1-o.Start.order)
	case !(math.Abs(o.Start.lean) <= 0.5):
		return o, fmt.Errorf("the first message is %v, and must be from 0 to 1", 0.5+o.Start.lean)
	case o.Start.planted && len(o.Start.x) != in.N():
		return o, fmt.Errorf("the planted start has %d values for %d variables", len(o.Start.x), in.N())
	}
	o.Damping = max(0, cmp.Or(o.Damping, DefaultDamping))
	o.MaxSweeps = cmp.Or(o.MaxSweeps, DefaultMaxSweeps)
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	return o, nil
}

// Start says what the messages are before the first sweep. The zero value is [Random].
type Start struct {
	order   float64 // one less the noise
	lean    float64 // the common message less ½
	mirror  uint64  // is XORed into the random bits
	planted bool
	x       csp.Assignment
}

// Random draws each message uniformly from 0 to 1.
func Random() Start { return Start{} }

// Uniform sets each message to ½, mixed with the share noise of a [Random] one.
func Uniform(noise float64) Start { return Start{order: 1 - noise} }

// Common sets each message to the given chance of true, such as that of a fixed point of package theory, mixed with
// the share noise of a [Random] one.
func Common(message, noise float64) Start { return Start{order: 1 - noise, lean: message - 0.5} }

// Planted sets each message to its variable's value in x, mixed with the share noise of a [Random] one.
func Planted(x csp.Assignment, noise float64) Start {
	return Start{order: 1 - noise, planted: true, x: x}
}

// Mirrored has 1-u wherever s has the random part u. With one seed and little noise, the two leave an unstable fixed
// point in opposite directions.
func (s Start) Mirrored() Start {
	s.mirror = ^s.mirror
	return s
}
