package ensemble

import (
	"context"
	"sync"
	"sync/atomic"
)

// chunkSize is the number of items in one job. Each job has its own stream, so threads do not change the result.
const chunkSize = 1 << 16

// work is what every stage of one draw shares.
type work struct {
	ctx     context.Context
	seed    string
	threads int
	rng     *source // for the stages that run on one thread
}

// each runs the jobs on all threads. Once the context has ended it skips the rest, and the caller must check for that.
func (w *work) each(jobs int, do func(job int)) {
	var next atomic.Int64
	worker := func() {
		for job := int(next.Add(1)) - 1; job < jobs && w.ctx.Err() == nil; job = int(next.Add(1)) - 1 {
			do(job)
		}
	}
	var group sync.WaitGroup
	for range min(w.threads, jobs) - 1 {
		group.Go(worker)
	}
	worker()
	group.Wait()
}

// eachChunk runs one job for each chunk of n items.
func (w *work) eachChunk(n int, do func(chunk, from, to int)) {
	w.each(chunks(n), func(chunk int) { do(chunk, chunk*chunkSize, min(n, (chunk+1)*chunkSize)) })
}

func chunks(n int) int { return (n + chunkSize - 1) / chunkSize }

// accumulate replaces each count with the total of those before it, plus the first offset.
func accumulate(counts []int, offset int) {
	for i, count := range counts {
		counts[i], offset = offset, offset+count
	}
}
