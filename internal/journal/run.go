package journal

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Trial computes one result. An error ends the run and records nothing, so the trial is tried again on resuming.
// An ending that is worth keeping, such as a timeout, is an outcome and not an error.
type Trial func(context.Context, Key) (Result, error)

// Run starts, in order, each trial that has no record yet, on that many threads (0 for all cores). It passes each
// new record to visit, which may be nil and is never called concurrently. Keys are drawn one at a time, only when
// a thread is free and never during a visit, so the sequence may depend on what visit has seen.
//
// A trial that returns after the context has ended may have been cut short, so it is not recorded.
func (j *Journal) Run(ctx context.Context, keys iter.Seq[Key], threads int, trial Trial, visit func(Record)) error {
	pull, stop := iter.Pull(keys)
	defer stop()
	var mu sync.Mutex
	next := func(finished *Record) (Key, bool) {
		mu.Lock()
		defer mu.Unlock()
		if finished != nil && visit != nil {
			visit(*finished)
		}
		for {
			if key, ok := pull(); !ok || !j.Has(key) {
				return key, ok
			}
		}
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range cmp.Or(threads, runtime.GOMAXPROCS(0)) {
		workers.Go(func() error { return j.work(ctx, next, trial) })
	}
	return cmp.Or(workers.Wait(), j.flush())
}

func (j *Journal) work(ctx context.Context, next func(finished *Record) (Key, bool), trial Trial) error {
	for key, ok := next(nil); ok; {
		if err := ctx.Err(); err != nil {
			return err
		}
		result, err := trial(ctx, key)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		record := Record{key, result}
		if err := j.hold(record); err != nil {
			return err
		}
		key, ok = next(&record)
	}
	return nil
}
