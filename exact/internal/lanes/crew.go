package lanes

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/quietplant/quietplant/exact/internal/engine"
)

// The threads together keep to these numbers of bytes.
const (
	stackBytes  = 128 << 20
	workerBytes = 64 << 20
)

// crew is the threads of one search. Each goes depth first, and gives its oldest slab away when another has none.
type crew struct {
	job      engine.Job
	expected float64 // scans
	room     int     // for slabs, in each thread
	scans    atomic.Int64

	lock    sync.Mutex
	changed sync.Cond
	waiting stack        // for any thread to take
	busy    int          // threads that may yet give some
	hungry  atomic.Int32 // threads that wait, less the slabs that wait for them
}

// search runs the whole tree, with stacks that grow only slowly once they hold so many bytes between them.
func search(ctx context.Context, tree survey, job engine.Job, bytes int) {
	const scansPerThread = 200 // fewer take less time than starting one
	first, slabBytes := tree.worker, 16*len(tree.worker.names)
	// Beyond its room, a stack grows by one node a level. It wants a block for each doubling of the tree.
	fixed := 8*cap(first.blocks[0]) + (leastSpares+len(first.names)/64)*slabBytes
	wanted := float64(first.words*slabBytes) * math.Log2(2+tree.scans)
	worth := min(float64(workerBytes/fixed), stackBytes/wanted, tree.scans/scansPerThread)
	threads := max(1, int(min(float64(job.Threads), worth)))
	c := &crew{job: job, expected: tree.scans, room: bytes / slabBytes / threads, busy: threads}
	c.waiting = stack{first.root()}
	c.changed.L = &c.lock
	c.hungry.Store(-1)
	var others sync.WaitGroup
	for range threads - 1 {
		others.Go(func() { c.work(ctx, newWorker(first.plan)) })
	}
	c.work(ctx, first)
	others.Wait()
}

func (c *crew) work(ctx context.Context, w *worker) {
	const scansPerReport = 1 << 10
	var own stack
	for w.scans, w.room = 0, c.room; c.take(ctx, &own); own = own[:0] {
		for len(own) > 0 && ctx.Err() == nil {
			c.step(w, &own)
			if len(own) > w.words && c.hungry.Load() > 0 {
				c.give(&own)
			}
			if w.scans >= scansPerReport {
				c.job.Progress(share(float64(c.scans.Add(int64(w.scans))) / c.expected))
				w.scans = 0
			}
		}
	}
}

// share turns work done, in units of the work expected, into a share that stays below 1 if that was too little.
func share(done float64) float64 {
	const trusted = 0.9
	if done <= trusted {
		return done
	}
	return 1 - (1-trusted)*(1-trusted)/(done+1-2*trusted)
}

// step expands the newest nodes.
func (c *crew) step(w *worker, own *stack) {
	parents, solutions := w.split(w.popWithinRoom(own))
	if found := solutions.count(); found > 0 && c.job.Visit == nil {
		c.job.Add(uint64(found))
	} else if found > 0 {
		w.visit(&solutions, c.job.Visit)
	}
	for _, block := range w.blocks {
		alive := w.propagate(block, parents)
		w.push(own, block, &alive)
	}
}

// take waits for a slab, and returns false when there will be none.
func (c *crew) take(ctx context.Context, own *stack) bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.busy--
	c.hungry.Add(1)
	for len(c.waiting) == 0 && c.busy > 0 {
		c.changed.Wait()
	}
	if len(c.waiting) == 0 || ctx.Err() != nil {
		c.changed.Broadcast()
		return false
	}
	c.busy++
	last := len(c.waiting) - 1
	*own, c.waiting = append(*own, c.waiting[last]), slices.Delete(c.waiting, last, last+1)
	return true
}

func (c *crew) give(own *stack) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.waiting = append(c.waiting, (*own)[0])
	*own = slices.Delete(*own, 0, 1)
	c.hungry.Add(-1)
	c.changed.Signal()
}
