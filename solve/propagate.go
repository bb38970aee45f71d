package solve

import (
	"cmp"
	"context"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
	"github.com/quietplant/quietplant/walk"
)

// propagate is the method BP.
func (s *solver) propagate(ctx context.Context) error {
	if s.Beliefs == nil {
		return s.propagateAfresh(ctx, bp.DefaultDamping)
	}
	return s.round(ctx)
}

func (s *solver) propagateAfresh(ctx context.Context, damping float64) error {
	if err := s.believe(ctx, damping); err != nil {
		return err
	}
	return s.round(ctx)
}

// believe runs plain belief propagation, and starts it again whenever it falls into chaos. Under a rule that is not
// symmetric that happens about every other time, as the messages may leave the uniform point on the side away from the
// planted solution. So each second run mirrors the start of the one before, to leave on the other side.
func (s *solver) believe(ctx context.Context, damping float64) error {
	s.Method = BP
	end := s.Sweeps + min(endless, cmp.Or(s.options.MaxSweeps, beliefSweeps))
	// From ½ the messages may settle on a uniform point of less entropy, which knows nothing of the planted solution.
	message := 0.5
	if point, err := theory.Planting(s.in.Rule(), s.degrees()); err == nil {
		message = point.Message
	}
	var previous bp.Options
	for run := 0; ; run++ {
		noise := [...]float64{0.02, 0.1}[run/2%2]
		options := s.bpOptions(noise, damping, end-s.Sweeps)
		if options.Start = bp.Common(message, noise); run%2 == 1 {
			options.Start, options.Seed = previous.Start.Mirrored(), previous.Seed
		}
		previous = options
		chaotic, err := s.watch(ctx, options)
		if err != nil || !chaotic || s.Sweeps == end {
			return err
		}
	}
}

// watch is one run. Unless the user chose a tolerance, it is cut short in chaos, or once only loops still move.
func (s *solver) watch(ctx context.Context, options bp.Options) (chaotic bool, err error) {
	const period = 100 // sweeps; the fall towards a solution is over in fewer
	run, cut := context.WithCancel(ctx)
	defer cut()
	count, restless := options.Trace, 0
	options.Trace = func(r *bp.Result) {
		count(r)
		if restless++; r.Change < 0.02*(1-options.Damping) {
			restless = 0
		}
		chaotic = restless >= period
		settled := !s.options.Beliefs && r.Sweeps%period == 0 && r.Change < 1e-3 && r.Polarization() > 0.98
		if options.Tolerance == 0 && (chaotic || settled) {
			cut()
		}
	}
	s.Beliefs = nil
	s.reclaim()
	if s.Beliefs, err = bp.Run(run, s.in, options); run.Err() != nil {
		err = ctx.Err()
	}
	return chaotic && options.Tolerance == 0, err
}

// round takes the likelier value of each variable and, if that is nearly a solution, finishes the loops of variables of
// degree 2 that belief propagation leaves undecided.
func (s *solver) round(ctx context.Context) error {
	s.Method = BP
	x := s.Beliefs.Assignment()
	if csp.Violated(s.in, x) > s.in.M()/5+2 {
		return nil
	}
	return s.local(ctx, walk.Repair, x, repairSweeps)
}
