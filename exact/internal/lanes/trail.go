package lanes

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
)

// trail searches one node at a time and undoes its steps, so its memory is linear in the instance and a step touches
// only what it changes. It takes the instances that are too large to be copied and swept at every node.
type trail struct {
	in       *csp.Instance
	around   csp.Incidence
	value    []int8    // of each variable: 0, 1 or unset
	count    [][2]int8 // of each constraint: its false and its true variables
	assigned []int32   // the variables that are set, oldest first
	// One ring of constraints for each number of open variables. The ring of number i starts at M+i.
	next, previous []int32
}

const unset = -1

// fork is a decision whose other value is still to be tried.
type fork struct {
	at          int     // its place in trail.assigned
	done, share float64 // the share of the tree that comes before that other value, and the share below it
}

func newTrail(in *csp.Instance) *trail {
	m, k := in.M(), in.Rule().K()
	t := &trail{
		in: in, around: in.Incidence(), value: make([]int8, in.N()), count: make([][2]int8, m),
		next: make([]int32, m+k+1), previous: make([]int32, m+k+1),
	}
	for v := range t.value {
		t.value[v] = unset
	}
	for a := range int32(len(t.next)) {
		t.next[a], t.previous[a] = a, a
	}
	for a := range int32(m) {
		t.file(a)
	}
	return t
}

func (t *trail) open(a int32) int { return t.in.Rule().K() - int(t.count[a][0]+t.count[a][1]) }

// file moves a constraint to the front of the ring where it belongs.
func (t *trail) file(a int32) {
	t.next[t.previous[a]], t.previous[t.next[a]] = t.next[a], t.previous[a]
	ring := int32(len(t.count) + t.open(a))
	t.next[a], t.previous[a] = t.next[ring], ring
	t.previous[t.next[ring]], t.next[ring] = a, a
}

func (t *trail) set(v int32, value int8) {
	t.value[v], t.assigned = value, append(t.assigned, v)
	for _, a := range t.around.Of(v) {
		t.count[a][value]++
		t.file(a)
	}
}

// undo keeps only the oldest assignments.
func (t *trail) undo(keep int) {
	for _, v := range t.assigned[keep:] {
		for _, a := range t.around.Of(v) {
			t.count[a][t.value[v]]--
			t.file(a)
		}
		t.value[v] = unset
	}
	t.assigned = t.assigned[:keep]
}

// try sets a variable and all that follows from it, and reports whether every constraint can still be met.
func (t *trail) try(v int32, value int8) bool {
	at := len(t.assigned)
	for t.set(v, value); at < len(t.assigned); at++ {
		for _, a := range t.around.Of(t.assigned[at]) {
			if !t.revise(a) {
				return false
			}
		}
	}
	return true
}

func (t *trail) revise(a int32) bool {
	open := t.open(a)
	sums := reach(t.in.Rule(), int(t.count[a][1]), int(t.count[a][1])+open)
	if sums == 1 || sums == 1<<open {
		for _, v := range t.in.Constraint(int(a)) {
			if t.value[v] == unset {
				t.set(v, 1-int8(sums&1))
			}
		}
	}
	return sums != 0
}

// choose returns an open variable of a constraint that has the fewest, or false when all are set.
func (t *trail) choose() (int32, bool) {
	for ring := len(t.count) + 1; ring < len(t.next); ring++ {
		if a := int(t.next[ring]); a != ring {
			for _, v := range t.in.Constraint(a) {
				if t.value[v] == unset {
					return v, true
				}
			}
		}
	}
	return 0, false
}

// start goes to the root, where symmetry lets one variable be fixed, and reports whether it is alive.
func (t *trail) start() bool {
	t.undo(0)
	v, open := t.choose()
	return !open || !t.in.Rule().Symmetric() || t.try(v, 1)
}

func (t *trail) assignment() csp.Assignment {
	x := make(csp.Assignment, len(t.value))
	for v, value := range t.value {
		x[v] = value == 1
	}
	return x
}

func (t *trail) enumerate(ctx context.Context, job engine.Job) error {
	const stepsPerReport = 1 << 14
	var forks []fork
	done, share := 0.0, 1.0
	for step, alive := 1, t.start(); ctx.Err() == nil; step++ {
		if step%stepsPerReport == 0 {
			job.Progress(done)
		}
		v, open := t.choose()
		switch {
		case alive && open:
			share /= 2
			forks = append(forks, fork{len(t.assigned), done + share, share})
			alive = t.try(v, 1)
		case alive:
			job.Report(t.assignment())
			alive = false
		case len(forks) == 0:
			return nil
		default:
			last := forks[len(forks)-1]
			forks, v, done, share = forks[:len(forks)-1], t.assigned[last.at], last.done, last.share
			t.undo(last.at)
			alive = t.try(v, 0)
		}
	}
	return ctx.Err()
}

// seconds is Knuth's estimate: the work met on a random path, each step weighted by the choices that led to it.
func (t *trail) seconds(ctx context.Context) float64 {
	const paths, secondsPerEdge = 4, 30e-9
	rng := rand.New(rand.NewPCG(0, 0))
	variables := 0.0
	for range paths {
		alive := t.start()
		variables += float64(len(t.assigned))
		for weight := 2.0; alive && ctx.Err() == nil; weight *= 2 {
			v, open := t.choose()
			if !open {
				break
			}
			at, value := len(t.assigned), int8(rng.IntN(2))
			if alive = t.try(v, value); !alive { // Only one child has a subtree, so there was no choice.
				t.undo(at)
				alive, weight = t.try(v, 1-value), weight/2
			}
			if variables += weight * float64(len(t.assigned)-at); math.IsInf(variables, 1) {
				return variables
			}
		}
	}
	return variables / paths * float64(len(t.in.Legs())) / float64(t.in.N()) * secondsPerEdge
}
