package bp

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
)

const (
	chunkEdges  = 1 << 13 // what a thread takes at a time
	threadEdges = 1 << 16 // a batch gets a thread for each so many edges; fewer do not repay its waking
)

// worker is a kernel with one thread's scratch memory.
type worker interface {
	// update renews the messages of size slots from first, which starts a tile, and returns how far they moved in all.
	update(first, size int) (moved int64)
}

// sweepBatched returns the summed change: a quarter of that of the natural log-odds.
func (s *state) sweepBatched(ctx context.Context) float64 {
	var moved int64 // an integer, so that the sum does not depend on which thread took which chunk
	for _, b := range s.batches {
		moved += s.updateBatch(ctx, b)
	}
	return float64(moved) * s.unit * math.Ln2 / 4
}

func (s *state) updateBatch(ctx context.Context, b batch) int64 {
	threads := max(1, min(s.options.Threads, b.size*s.k/threadEdges))
	if b.tangled {
		threads = 1
	}
	for len(s.workers) < threads {
		s.workers = append(s.workers, newWorker(s))
	}
	chunk := chunkEdges / (s.k * lanes) * lanes
	if b.size <= chunk {
		return s.workers[0].update(b.first, b.size)
	}
	var taken, moved atomic.Int64
	work := func(w worker) {
		for ctx.Err() == nil {
			at := int(taken.Add(int64(chunk))) - chunk
			if at >= b.size {
				return
			}
			moved.Add(w.update(b.first+at, min(chunk, b.size-at)))
		}
	}
	var group sync.WaitGroup
	for t := 1; t < threads; t++ {
		group.Go(func() { work(s.workers[t]) })
	}
	work(s.workers[0])
	group.Wait()
	return moved.Load()
}
