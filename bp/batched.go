package bp

import (
	"context"
	"sync"
	"sync/atomic"
)

const (
	chunkEdges  = 1 << 13 // what a thread takes at a time
	threadEdges = 1 << 15 // a batch gets a thread for each so many edges; fewer do not repay its waking
	// With fewer variables the totals fit one core's cache, and cores would only take them from each other.
	threadVariables = 1 << 18
)

// worker is a kernel with one thread's scratch memory.
type worker interface {
	// update renews the messages of size slots from first, which starts a tile, and returns their summed change.
	update(first, size int) (change float64)
}

// sweepBatched returns the summed change of the messages.
func (s *state) sweepBatched(ctx context.Context) (change float64) {
	for _, b := range s.batches {
		change += s.updateBatch(ctx, b)
	}
	return change
}

func (s *state) updateBatch(ctx context.Context, b batch) float64 {
	if b.tangled {
		return (&scalarWorker{state: s}).update(b.first, b.size)
	}
	threads := 1
	if s.n >= threadVariables {
		threads = max(1, min(s.options.Threads, b.size*s.k/threadEdges))
	}
	for len(s.workers) < threads {
		s.workers = append(s.workers, newWorker(s))
	}
	chunk := chunkEdges / (s.k * lanes) * lanes
	if b.size <= chunk {
		return s.workers[0].update(b.first, b.size)
	}
	const scale = 1 << 30 // the change is summed in integers, so that it does not matter which thread took which chunk
	var taken, change atomic.Int64
	work := func(w worker) {
		for ctx.Err() == nil {
			at := int(taken.Add(int64(chunk))) - chunk
			if at >= b.size {
				return
			}
			change.Add(int64(scale * w.update(b.first+at, min(chunk, b.size-at))))
		}
	}
	var group sync.WaitGroup
	for t := 1; t < threads; t++ {
		group.Go(func() { work(s.workers[t]) })
	}
	work(s.workers[0])
	group.Wait()
	return float64(change.Load()) / scale
}
