package linalg

import (
	"context"
	"sync"
	"sync/atomic"
)

// worker is one thread's scratch memory.
type worker struct {
	multiplier *multiplier
	values     []block // by unknown
}

// share runs the tasks numbered from 0 on the workers, and starts no more once the context ends.
func share(ctx context.Context, crew []*worker, tasks int, run func(w *worker, task int)) error {
	var next atomic.Int64
	work := func(w *worker) {
		for task := int(next.Add(1)) - 1; task < tasks && ctx.Err() == nil; task = int(next.Add(1)) - 1 {
			run(w, task)
		}
	}
	var group sync.WaitGroup
	for _, w := range crew[1:max(1, min(tasks, len(crew)))] {
		group.Go(func() { work(w) })
	}
	work(crew[0])
	group.Wait()
	return ctx.Err()
}
