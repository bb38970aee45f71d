package linear

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/internal/linalg"
)

// The cost model, in seconds.
const (
	nodeSeconds     = 12e-9
	screensSeconds  = 12e-9 // a word of screens
	variableSeconds = 3e-9  // one variable of a constraint that is tested on a word of lanes, or scored
)

const (
	maxOrders  = 100  // how many orders of the free variables are compared, if the search is long enough to repay it
	population = 256  // the sample from which a tree's size is estimated
	minTasks   = 4096 // the subtrees that threads share
)

// search finds the points of a space that satisfy the instance: a tree, at whose leaves a sieve leaves a few
// candidates to be confirmed.
type search struct {
	tree    *tree
	leaf    *leaf
	sieve   *sieve
	seconds float64
}

func newSearch(in *csp.Instance, field linalg.Field, solutions *linalg.Solutions) *search {
	rng, whole := rand.New(rand.NewPCG(1, 1)), &frame{in: in, field: field}
	whole.origin, whole.basis = solutions.Span(solutions.Dimension())
	t := smallTree(whole, rng)
	s := &search{tree: t, leaf: newLeaf(t)}
	s.sieve = newSieve(t, s.leaf)
	s.seconds = s.estimate(t.census(population, rng))
	return s
}

// smallTree tries orders of the free variables, for a small share of the time that the search will take.
func smallTree(whole *frame, rng *rand.Rand) (best *tree) {
	const hopeless = 1e9 // seconds, which no order would mend
	perOrder := float64(len(whole.basis)) * (float64(len(whole.in.Legs()))*variableSeconds + 4*population*nodeSeconds)
	var least float64
	for tried := range maxOrders {
		t := newTree(whole.reordered(rng))
		c := t.census(population, rng)
		if seconds := (c.nodes + 2*c.leaves) * nodeSeconds; best == nil || seconds < least {
			best, least = t, seconds
		}
		if float64(tried+1)*perOrder > min(least/30, 0.1) || least > hopeless {
			break
		}
	}
	return best
}

// estimate prices the sampled leaves by the work that they take.
func (s *search) estimate(c census) float64 {
	sample := c.sample[:min(len(c.sample), 1+int(c.leaves/100), 64)]
	offsets, perLeaf := s.tree.field.NewVector(s.tree.in.N()), 0.0
	for _, node := range sample {
		var alive lanes
		some, words := s.sieve.sift(&alive, node)
		seconds := float64(words) * screensSeconds
		if some {
			s.expand(offsets, node)
			seconds += float64(s.leaf.confirm(&alive, offsets)*s.tree.in.Rule().K()) * variableSeconds
		}
		perLeaf += seconds / float64(len(sample))
	}
	return c.nodes*nodeSeconds + c.leaves*perLeaf
}

// expand computes the offsets of all variables at a leaf.
func (s *search) expand(offsets, node linalg.Vector) {
	t := s.tree
	copy(offsets, t.origin)
	for j, v := range t.free[:t.height] {
		if t.field.Get(node, int(t.slot[v])) == 1 {
			t.field.Add(offsets, offsets, t.basis[j])
		}
	}
}

func (s *search) run(ctx context.Context, job engine.Job) error {
	tasks, depth := s.tree.roots(), 0
	for ; len(tasks) < minTasks && depth < s.tree.height; depth++ {
		tasks = s.tree.children(depth, tasks)
	}
	var taken, finished atomic.Int64
	var group sync.WaitGroup
	for range min(job.Threads, len(tasks)) {
		group.Go(func() {
			w := s.newWalker(ctx, job)
			for i := int(taken.Add(1)) - 1; i < len(tasks) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				if w.descend(depth, tasks[i]); ctx.Err() == nil {
					job.Progress(float64(finished.Add(1)) / float64(len(tasks)))
				}
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

// walker is one thread's walk through subtrees.
type walker struct {
	*search
	ctx     context.Context
	job     engine.Job
	raised  []linalg.Vector // by depth: the child whose free variable is true
	offsets linalg.Vector
}

func (s *search) newWalker(ctx context.Context, job engine.Job) *walker {
	const margin = 16 // words, which keep other threads' data off these cache lines
	w := &walker{search: s, ctx: ctx, job: job, offsets: s.tree.field.NewVector(s.tree.in.N())}
	width := len(s.tree.root)
	store := make(linalg.Vector, s.tree.height*width+2*margin)[margin:]
	for depth := range s.tree.height {
		w.raised = append(w.raised, store[depth*width:][:width])
	}
	return w
}

// descend searches below an admitted node.
func (w *walker) descend(depth int, node linalg.Vector) {
	t := w.tree
	if depth == t.height {
		var alive lanes
		if some, _ := w.sieve.sift(&alive, node); some {
			w.report(&alive, node)
		}
		return
	}
	if depth < t.height-4 && w.ctx.Err() != nil {
		return
	}
	if t.admits(depth+1, node) {
		w.descend(depth+1, node)
	}
	raised := w.raised[depth]
	if t.field.Add(raised, node, t.steps[depth]); t.admits(depth+1, raised) {
		w.descend(depth+1, raised)
	}
}

// report passes on those of a leaf's candidates that are solutions.
func (w *walker) report(alive *lanes, node linalg.Vector) {
	w.expand(w.offsets, node)
	w.leaf.confirm(alive, w.offsets)
	if w.job.Visit == nil {
		if count := alive.count(); count > 0 {
			w.job.Add(uint64(count))
		}
		return
	}
	for i, word := range alive {
		for ; word != 0 && w.ctx.Err() == nil; word &= word - 1 {
			w.job.Visit(w.leaf.assignment(w.offsets, 64*i+bits.TrailingZeros64(word)))
		}
	}
}
