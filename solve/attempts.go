package solve

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/walk"
)

// The default limits, in sweeps.
const (
	beliefSweeps    = 5000 // over all restarts
	firstRunSweeps  = 1000 // of reinforcement; each restart is twice as long
	reinforceSweeps = 31 * firstRunSweeps
	repairSweeps    = 300
	endless         = math.MaxInt / 2
)

func (s *solver) exact(ctx context.Context) error {
	s.Method = Exact
	x, err := exact.Solve(ctx, s.in, exact.Options{Threads: s.options.Threads, Progress: s.progress})
	if errors.Is(err, exact.ErrUnsatisfiable) {
		s.Status = Unsatisfiable
		return nil
	}
	if err != nil {
		return err
	}
	return s.accept(x)
}

func (s *solver) bpOptions(noise, damping float64, sweeps int) bp.Options {
	return bp.Options{
		Start: bp.Uniform(noise), Damping: damping, Tolerance: s.options.Tolerance, MaxSweeps: sweeps,
		Seed: s.seed(), Threads: s.options.Threads,
		Trace: func(r *bp.Result) {
			s.Sweeps++
			s.progress(float64(r.Sweeps) / float64(sweeps))
		},
	}
}

func (s *solver) reinforce(ctx context.Context, sweeps int) error {
	const noise, damping = 0.2, 0.2
	s.Method = Reinforce
	s.reclaim()
	r, err := bp.Reinforce(ctx, s.in, s.bpOptions(noise, damping, sweeps))
	if err != nil {
		return err
	}
	return s.local(ctx, walk.Repair, r.Assignment(), min(sweeps, repairSweeps))
}

func (s *solver) reinforceWithRestarts(ctx context.Context) error {
	const longestRun = 256 * firstRunSweeps
	end := s.Sweeps + s.budget(ctx, reinforceSweeps)
	for sweeps := firstRunSweeps; s.Sweeps < end && s.Status == Unknown; sweeps = min(2*sweeps, longestRun) {
		if err := s.reinforce(ctx, min(sweeps, end-s.Sweeps)); err != nil {
			return err
		}
	}
	return nil
}

func (s *solver) walkToTheEnd(ctx context.Context) error {
	s.Method = Walk
	return s.local(ctx, walk.Search, nil, s.budget(ctx, walk.DefaultMaxSweeps))
}

// budget is the number of sweeps for a method that could go on for ever.
func (s *solver) budget(ctx context.Context, standard int) int {
	if _, timed := ctx.Deadline(); timed {
		standard = endless
	}
	return min(endless, cmp.Or(s.options.MaxSweeps, standard))
}

// localSearch is walk.Search or walk.Repair.
type localSearch func(context.Context, *csp.Instance, walk.Options) (walk.Result, error)

func (s *solver) local(ctx context.Context, search localSearch, start csp.Assignment, sweeps int) error {
	s.reclaim()
	r, err := search(ctx, s.in, walk.Options{Start: start, MaxSweeps: sweeps, Seed: s.seed()})
	s.WalkSweeps += r.Sweeps
	if err != nil || r.Violated > 0 {
		return err
	}
	return s.accept(r.Assignment)
}
