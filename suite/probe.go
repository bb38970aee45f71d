package suite

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/internal/random"
)

const (
	// failuresFolder lies among the keys, as a solver's output may reveal a solution.
	failuresFolder = "failures"
	maxFailures    = 3 // in one run's calibration
	// The first probe is tiny, so its limit only has to cover the solver's start.
	firstLimitLeast, firstLimitMost = 3 * time.Second, 10 * time.Second
)

// firstProbe finds out early whether the solver answers at all. With a fixed size a wrong answer or a crash is no
// obstacle, as the user may be looking for those.
func (m *maker) firstProbe(ctx context.Context) (*journal.Record, error) {
	limit := cmp.Or(m.Timeout, min(max(2*m.Target.From, firstLimitLeast), firstLimitMost))
	result, err := m.probe(ctx, 0, m.search.Smallest, max(limit, time.Second))
	if err != nil {
		return nil, err
	}
	hint := ""
	switch outcome := attempt.Outcome(result.Outcome); {
	case outcome == attempt.TimedOut:
		hint = "; if it is only slow to start, give it a longer timeout"
	case outcome == attempt.NoAnswer:
		hint = "; " + attempt.NoAnswerHint
	case outcome == attempt.Solved || m.N > 0:
		return &journal.Record{Key: journal.Key{Point: probePoint}, Result: result}, nil
	}
	return nil, fmt.Errorf("%w on an instance of only %d variables: %s: %s%s",
		ErrSolver, m.search.Smallest, result.Outcome, result.Note, hint)
}

// calibrate runs one probe at a time, as each depends on the last.
func (m *maker) calibrate(ctx context.Context, book *journal.Journal) error {
	if m.Calibrating != nil {
		defer m.Calibrating(1)
	}
	if m.N > 0 || len(m.entries) > 0 || len(m.keys) > 0 {
		return nil
	}
	var (
		n, failures int
		limit       float64
		more        bool
		last        journal.Record
	)
	keys := func(yield func(journal.Key) bool) {
		for number := 0; failures < maxFailures; number++ {
			key := journal.Key{Point: probePoint, Trial: number}
			if book.Has(key) {
				continue
			}
			if n, limit, more = m.search.Next(); !more || !yield(key) {
				return
			}
		}
	}
	trial := func(ctx context.Context, key journal.Key) (journal.Result, error) {
		return m.probe(ctx, key.Trial, n, min(duration(limit), m.limit(m.search.Target)))
	}
	err := book.Run(ctx, keys, 1, trial, func(r journal.Record) {
		_ = m.take(r) // only an instance's record can be unreadable
		if attempt.Outcome(r.Outcome).Failure() {
			failures, last = failures+1, r
		}
		if m.Calibrating != nil {
			m.Calibrating(min(m.search.Spent()/m.search.Budget(), 1))
		}
	})
	if err == nil && failures == maxFailures {
		return fmt.Errorf("%w: it failed %d times in calibration, last at N = %d: %s: %s",
			ErrSolver, failures, int(last.Values["n"]), last.Outcome, last.Note)
	}
	return err
}

// probe times the solver on an instance that is not part of the suite, and so is not certified.
func (m *maker) probe(ctx context.Context, number, n int, limit time.Duration) (journal.Result, error) {
	start := time.Now()
	in, key, err := ensemble.Generate(ctx, m.ensemble(n), random.Derive(m.Seed, probePoint, number), m.Threads)
	if err != nil {
		return journal.Result{}, err
	}
	run, err := m.try(ctx, in, key.Solution, limit)
	if err != nil {
		return journal.Result{}, err
	}
	if run.Outcome.Failure() {
		path, err := m.keepProbe(ctx, number, in, key, run)
		if err != nil {
			return journal.Result{}, err
		}
		run.Reason += "; the instance is kept as " + path
	}
	result := measured(n, run, limit)
	result.Values["cost"] = time.Since(start).Seconds()
	return result, nil
}

func (m *maker) keepProbe(ctx context.Context, number int, in *csp.Instance, key *ensemble.Key, run attempt.Result,
) (path string, err error) {
	if err := m.folder.Make(); err != nil { // the first probe comes before the folder is claimed
		return "", err
	}
	return run.Keep(ctx, m.failure(fmt.Sprintf("calibration-%04d", number+1)), in, key, m.Format, m.formatOptions())
}

// failure is the stem of the files that are kept of a failed run.
func (m *maker) failure(name string) string {
	return filepath.Join(m.folder.Keys(), failuresFolder, name)
}
