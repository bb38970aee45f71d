package experiment

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quietplant/quietplant/certify"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/internal/random"
)

// The outcomes that the engine knows. A measure may have more.
const (
	finished    = "done"
	outOfBudget = "out-of-budget"
	gaveUp      = "gave-up" // the method stopped within its budget, without an answer
)

// unanswered reports whether a trial's missing values are unknown, rather than not applicable.
func unanswered(outcome string) bool { return outcome == outOfBudget || outcome == gaveUp }

// trial is what a measure is given to do.
type trial struct {
	ensemble.Spec
	dir     string // of the sweep
	point   int
	number  int
	variant int
	seed    string // the same for all variants
	timeout time.Duration
}

func (s *Sweep) trial(key journal.Key) trial {
	c := s.cells[s.cellNamed[key.Point]]
	seed := random.Derive(s.spec.Seed, "trial at "+c.pointName, key.Trial)
	return trial{s.spec.ensemble(s.points[c.point]), s.dir, c.point, key.Trial, c.variant, seed, s.spec.Timeout}
}

func (s *Sweep) runTrial(ctx context.Context, key journal.Key) (journal.Result, error) {
	result, err := s.spec.Measure.run(ctx, s.trial(key))
	if err != nil {
		return result, fmt.Errorf("trial %d at %s: %w", key.Trial, key.Point, err)
	}
	return result, nil
}

// instance draws the trial's instance. The key of a random one has no solution.
func (t trial) instance(ctx context.Context) (*csp.Instance, *ensemble.Key, error) {
	return ensemble.Generate(ctx, t.Spec, t.seed, 1)
}

// uniqueInstance redraws until an exact count proves the solution unique. That is not part of the trial's budget.
func (t trial) uniqueInstance(ctx context.Context) (certify.Result, error) {
	return certify.Generate(ctx, t.Spec, t.seed, certify.Options{Threads: 1})
}

// certifiable refuses a grid on which [trial.uniqueInstance] cannot work.
func certifiable(spec Spec, points []Point) error {
	for _, p := range points {
		if err := certify.Check(spec.ensemble(p)); err != nil {
			return err
		}
	}
	return nil
}

// methodSeed is for the choices of the method under test. It tells nothing of the instance's seed.
func (t trial) methodSeed() string { return random.Derive(t.seed, "method") }

// timed runs work within the trial's time budget, and starts a result with its outcome and its seconds.
// Work stops with its context's error.
func (t trial) timed(ctx context.Context, work func(context.Context) error) (journal.Result, error) {
	if t.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.timeout)
		defer cancel()
	}
	start := time.Now()
	err := work(ctx)
	result := journal.Result{Outcome: finished, Values: map[string]float64{"seconds": time.Since(start).Seconds()}}
	// If it was the whole sweep's deadline instead, the journal drops this result.
	if errors.Is(err, context.DeadlineExceeded) {
		result.Outcome, err = outOfBudget, nil
	}
	return result, err
}

// bit is how a yes or no is recorded.
func bit(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
