package solve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/theory"
)

// Options are the settings of a search. The zero value is [Auto] on all cores.
type Options struct {
	Method  Method
	Seed    string
	Threads int // 0 for all cores
	// MaxSweeps bounds the work of BP and of Reinforce over all their restarts, that of Walk, and under Auto that of each
	// attempt. By default Reinforce and Walk go on until the context's deadline, if it has one.
	MaxSweeps int
	Tolerance float64 // of plain belief propagation, as in [bp.Options]
	Beliefs   bool    // run plain belief propagation for [Result.Beliefs], even if the method has no need of it
	// Progress is told now and then, from any thread, how much of the current attempt is done.
	Progress func(method Method, share float64)
}

// Result is the outcome of a search.
type Result struct {
	Status     Status
	Solution   csp.Assignment // has passed [csp.Check]; nil unless Satisfiable
	Method     Method         // the one that decided, or the last one tried
	Sweeps     int            // of belief propagation, plain or reinforced, in all
	WalkSweeps int            // of local search and repair, in all
	Beliefs    *bp.Result     // of the last run of plain belief propagation, if there was one
}

// Solve looks for a solution. A method that gives up returns [Unknown] and no error. When the context ends first, the
// status is Unknown and the error is the context's.
func Solve(ctx context.Context, in *csp.Instance, options Options) (Result, error) {
	s := solver{in: in, options: options, Result: Result{Status: Unknown}}
	s.degrees = sync.OnceValue(func() theory.Degrees { return theory.DegreesOf(in) })
	method, err := ParseMethod(string(cmp.Or(options.Method, Auto)))
	switch {
	case err != nil:
		return s.Result, err
	case options.MaxSweeps < 0 || options.Threads < 0:
		return s.Result, errors.New("the numbers of sweeps and of threads must not be negative")
	case options.Tolerance != bp.Off && !(options.Tolerance >= 0):
		return s.Result, fmt.Errorf("the tolerance is %v, and must be at least 0", options.Tolerance)
	}
	s.Method = method
	run := map[Method]attempt{
		Auto: s.auto, Exact: s.exact, BP: s.propagate, Reinforce: s.reinforceWithRestarts, Walk: s.walkToTheEnd,
	}[method]
	if options.Beliefs {
		err = s.believe(ctx, bp.DefaultDamping)
	}
	if err == nil {
		err = run(ctx)
	}
	return s.Result, err
}

// solver is one call of Solve.
type solver struct {
	in      *csp.Instance
	options Options
	degrees func() theory.Degrees
	seeds   int
	Result
}

// attempt is one try, which records in the solver what it decides.
type attempt func(context.Context) error

// seed is a fresh seed for each use.
func (s *solver) seed() string {
	s.seeds++
	return random.Derive(s.options.Seed, "solve", s.seeds)
}

// reclaim lets an attempt on a large instance reuse the arrays of the one before. The collector would by itself wait
// until the heap had doubled.
func (s *solver) reclaim() {
	const largeEdges = 1 << 20
	if len(s.in.Legs()) >= largeEdges {
		runtime.GC()
	}
}

func (s *solver) progress(share float64) {
	if s.options.Progress != nil {
		s.options.Progress(s.Method, share)
	}
}

// accept is the only way to the status Satisfiable.
func (s *solver) accept(x csp.Assignment) error {
	if err := csp.Check(s.in, x); err != nil {
		return fmt.Errorf("the method %s has a bug, as its solution is wrong: %w", s.Method, err)
	}
	s.Status, s.Solution = Satisfiable, x
	return nil
}
