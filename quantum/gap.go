// Package quantum computes the spectral gap that limits quantum annealing on an instance. Call [Gap].
//
// The Hamiltonian is H(s) = −(1−s)·Σσˣ + s·(number of violated constraints), for s from 0 to 1. Under a symmetric rule
// it commutes with flipping all spins and the anneal never leaves the even sector, so the gap is taken there.
package quantum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/quietplant/quietplant/csp"
)

// The limits, apart from memory.
const (
	MaxN     = 32
	MaxM     = math.MaxUint16
	MaxSteps = 10_000
)

// ErrTooLarge is wrapped by the error for an instance that is past a limit or would not fit in memory.
var ErrTooLarge = errors.New("the instance is too large for the quantum gap")

// Options are the settings of [Gap]. The zero value finds the minimum on all cores.
type Options struct {
	Threads  int                 // 0 for all cores; it never changes the result
	Steps    int                 // also put this many equal steps of s in the curve
	MaxBytes int64               // 0 for the memory that Linux says is available, and 4 GiB on other systems
	Progress func(share float64) // gets a rough finished share of the work now and then
}

// Levels is the two lowest energies at one s.
type Levels struct{ S, Ground, Excited float64 }

// Gap is the difference of the two energies.
func (l Levels) Gap() float64 { return l.Excited - l.Ground }

// Result is the smallest gap and where it lies.
//
// When several assignments, other than one and its complement under a symmetric rule, tie for the fewest violated
// constraints, the gap closes at the end. Then Degenerate is set, Gap is 0, S is 1, and there is no curve.
type Result struct {
	Gap, S     float64
	Curve      []Levels // every point that was computed, by increasing s
	Even       bool     // the levels are those of the even sector
	Violated   int      // the fewest constraints that an assignment violates: 0 if there is a solution
	Optima     int64    // the assignments that violate so few; an assignment and its complement are two
	Degenerate bool
}

// Gap finds the global minimum over s of the gap. It bounds the gap between the points that it computes, so that no
// s has a gap more than 0.1% below the result, and it brackets the minimum to 0.001 in s.
func Gap(ctx context.Context, in *csp.Instance, options Options) (Result, error) {
	if err := Check(in.Rule(), in.N(), options); err != nil {
		return Result{}, err
	}
	if in.M() > MaxM {
		return Result{}, fmt.Errorf("%w: it has %d constraints, and the limit is %d", ErrTooLarge, in.M(), MaxM)
	}
	if options.Threads < 1 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	h, err := newHamiltonian(ctx, in, options.Threads)
	if err != nil {
		return Result{}, err
	}
	end, ties := h.finalLevels()
	result := Result{S: 1, Even: h.even, Violated: int(end.Ground), Optima: ties, Degenerate: ties > 1}
	if h.even {
		result.Optima *= 2
	}
	if result.Degenerate {
		return result, nil
	}
	solver := newLanczos(h)
	c := curve{h.initialLevels(), end}
	err = c.refine(options, func(s float64) (Levels, error) { return solver.levels(ctx, s) })
	if err != nil {
		return Result{}, err
	}
	lowest := c[c.lowest()]
	result.Gap, result.S, result.Curve = lowest.Gap(), lowest.S, c
	return result, nil
}

// Check reports at once why [Gap] would refuse every instance of this rule and size.
func Check(rule csp.Rule, n int, options Options) error {
	spins := n
	if rule.Symmetric() {
		spins--
	}
	switch {
	case options.Steps < 0 || options.Steps > MaxSteps:
		return fmt.Errorf("the curve has %d steps, and can have from 0 to %d", options.Steps, MaxSteps)
	case spins < 1:
		return fmt.Errorf("with N = %d there is no excited state", n)
	case n > MaxN:
		return fmt.Errorf("%w: N is %d, the limit is %d, and memory doubles with each variable", ErrTooLarge, n, MaxN)
	}
	const mebibyte, small = 1 << 20, 32 << 20
	needed, limit := int64(bytesPerState)<<spins, options.MaxBytes
	if limit == 0 && needed > small {
		limit = availableBytes()
	}
	if limit != 0 && needed > limit {
		return fmt.Errorf("%w: N = %d needs %d MiB of memory and %d MiB are available",
			ErrTooLarge, n, (needed+mebibyte-1)/mebibyte, limit/mebibyte)
	}
	return nil
}
