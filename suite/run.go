package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/calibrate"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/internal/store"
)

// The errors of [Run] that a caller may want to tell apart.
var (
	ErrOtherSuite = errors.New("the folder holds another suite")
	ErrSolver     = errors.New("the solver does not work")
	ErrBusy       = journal.ErrBusy
)

// Options say how a suite is made. The zero value suits most.
type Options struct {
	Jobs    int // how many instances are worked on at once; 0 for one, so that nothing disturbs the times
	Threads int // for certifying; 0 for all cores
	// CertifyTimeout limits the count of each instance. By default it is five times its target, and at least a minute.
	CertifyTimeout time.Duration
	// These may be nil, and are never called concurrently.
	Calibrating func(share float64)
	Finished    func(entry Entry, done, total int)
}

// The points of the journal.
const probePoint, instancePoint = "calibration", "instance"

// A tryFunc runs the solver on one instance.
type tryFunc func(context.Context, *csp.Instance, csp.Assignment, time.Duration) (attempt.Result, error)

// maker makes one suite.
type maker struct {
	Spec
	Options
	dir    string
	folder store.Folder
	try    tryFunc

	mu      sync.Mutex
	search  calibrate.Search
	probes  []Probe
	entries map[int]Entry
	surplus int            // how many more instances were slower than their target than were faster
	keys    map[int]string // the key files of an earlier run, by instance
}

// Run makes or resumes the suite in dir. A solver's failure on an instance is an outcome in the manifest; the error
// [ErrSolver] means that it failed too often to be calibrated, or never answers. After an error the manifest in the
// folder lists the instances that are finished.
func Run(ctx context.Context, dir string, spec Spec, options Options) (*Manifest, error) {
	try := tryFunc(ownSearch)
	if spec.Solver != "" {
		solver, err := attempt.Parse(spec.Solver, spec.Format, spec.formatOptions())
		if err != nil {
			return nil, err
		}
		if err := solver.Find(); err != nil {
			return nil, err
		}
		if try = solver.Try; !spec.Competition {
			spec.Format = cmp.Or(spec.Format, solver.Format)
		}
	}
	return run(ctx, dir, spec, options, try)
}

func run(ctx context.Context, dir string, spec Spec, options Options, try tryFunc) (_ *Manifest, err error) {
	spec.Format, spec.Seed = cmp.Or(spec.Format, format.CNF), cmp.Or(spec.Seed, random.NewSeed())
	spec.Target = cmp.Or(spec.Target, Target{defaultTarget, defaultTarget})
	if err := spec.check(); err != nil {
		return nil, err
	}
	options.Jobs = max(options.Jobs, 1)
	options.Threads = max(1, cmp.Or(options.Threads, runtime.GOMAXPROCS(0))/options.Jobs)
	m := &maker{Spec: spec, Options: options, dir: dir, folder: store.Folder(dir), try: try, entries: map[int]Entry{}}
	m.search = calibrate.For(spec.ensemble(0))
	m.search.Target = spec.Target.at(0.5)
	book, err := m.open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, book.Close()) }()
	if err := m.calibrate(ctx, book); err != nil {
		return nil, err
	}
	err = m.makeInstances(ctx, book)
	manifest := m.manifest()
	if err := cmp.Or(err, manifest.write(dir)); err != nil {
		return nil, err
	}
	return manifest, nil
}

// take learns from a record, new or old.
func (m *maker) take(r journal.Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	n, seconds, outcome := int(r.Values["n"]), r.Values["seconds"], attempt.Outcome(r.Outcome)
	if r.Point == probePoint {
		m.search.Charge(r.Values["cost"])
		m.probes = append(m.probes, Probe{n, newTiming(outcome, seconds, r.Note)})
	} else {
		entry, err := entryOf(r)
		if err != nil {
			return fmt.Errorf("%s: the record of instance %d: %w", m.journalDir(), r.Trial+1, err)
		}
		if m.entries[r.Trial] = entry; r.Trial >= m.Count { // an earlier run asked for more
			m.Count = r.Trial + 1
		}
		if !outcome.Failure() {
			m.surplus += cmp.Compare(entry.censored(), m.target(r.Trial))
		}
	}
	// A solver that gives up has not solved the instance within the limit, however early it does so.
	if outcome != attempt.Solved {
		seconds = max(seconds, r.Values["limit"])
	}
	if !outcome.Failure() {
		m.search.Add(calibrate.Run{N: n, Seconds: seconds, Solved: outcome == attempt.Solved})
	}
	return nil
}

// measured is what the journal keeps of any run.
func measured(n int, run attempt.Result, limit time.Duration) journal.Result {
	values := map[string]float64{"n": float64(n), "seconds": run.Seconds, "limit": limit.Seconds()}
	return journal.Result{Outcome: string(run.Outcome), Values: values, Note: run.Reason}
}

func ownSearch(ctx context.Context, in *csp.Instance, _ csp.Assignment, limit time.Duration) (attempt.Result, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	start := time.Now()
	x, err := exact.Solve(limited, in, exact.Options{Threads: 1})
	result := attempt.Result{Outcome: attempt.Solved, Seconds: time.Since(start).Seconds()}
	if errors.Is(err, context.DeadlineExceeded) {
		result.Outcome = attempt.TimedOut
		return result, ctx.Err()
	}
	if err != nil {
		return result, err
	}
	return result, csp.Check(in, x)
}
