package walk

import (
	"context"
	"math"

	"github.com/quietplant/quietplant/csp"
)

const (
	openSize  = 100 // a violation that can reach so many constraints is taken to be free
	maxExits  = 48  // the exits that are weighed before one is taken
	tabuTime  = 5   // the exits that are taken before one may be undone
	patience  = 50  // the sweeps that may pass without progress, at the least
	hubDegree = 256 // a variable of higher degree is left alone, as every path would stop to look at it
)

// Repair mends an assignment by moving its violations until they meet and cancel.
//
// Flipping a variable of degree 2 passes a violation from one constraint to the next, so a breadth-first search finds
// a path of flips that ends at another violation, or at a constraint that does not mind. Below l_d such paths span
// the instance. A violation that is shut in takes an exit: a flip that breaks several constraints, chosen so that
// the new violations are free to move.
//
// It gives up once the violations have doubled, or the work has grown fourfold, since there were fewest.
// When the context ends it returns the result so far with the context's error.
func Repair(ctx context.Context, in *csp.Instance, options Options) (Result, error) {
	s, err := newState(in, options)
	if err != nil {
		return Result{}, err
	}
	r := repairer{state: s, met: make([]int64, in.N()), tabu: make([]int64, in.N())}
	fewest, fewestAt := len(s.violated), int64(0)
	for s.active() && len(s.violated) < 2*fewest+100 && s.looks < 4*fewestAt+patience*int64(in.N()) {
		if err := ctx.Err(); err != nil {
			return s.result(), err
		}
		r.mend(s.violated[s.below(len(s.violated))])
		if len(s.violated) < fewest {
			fewest, fewestAt = len(s.violated), s.looks
		}
	}
	return s.result(), nil
}

// move is a flip at the end of a path.
type move struct {
	parent   int32 // the move before it, or -1
	variable int32
	to       int32 // the constraint that it breaks
	rise     int32 // what the whole path adds to the energy
}

type repairer struct {
	*state
	met      []int64 // the last search that met each variable
	tabu     []int64 // the number of exits from which each variable may flip again
	searches int64
	taken    int64 // exits so far

	moves, exits, probe []move
}

// mend removes the violation of constraint a, or else trades it for others.
func (r *repairer) mend(a int32) {
	r.exits = r.exits[:0]
	last, found := r.explore(&r.moves, move{-1, -1, a, 0}, math.MaxInt)
	if !found {
		if len(r.exits) == 0 {
			r.taken++ // lets a tabu run out
			return
		}
		last = r.chooseExit()
		r.taken++
		r.tabu[last.variable] = r.taken + tabuTime
	}
	r.flipPath(last)
}

func (r *repairer) flipPath(last move) {
	for m := last; m.variable >= 0; m = r.moves[m.parent] {
		r.flip(m.variable)
	}
}

// explore searches the paths from a violated constraint for one that lowers the energy, and gives up after limit
// constraints. Only an unlimited search notes the exits.
func (r *repairer) explore(queue *[]move, root move, limit int) (last move, found bool) {
	r.searches++
	moves := (*queue)[:0]
	moves = append(moves, root)
	defer func() { *queue = moves }()
	for at := 0; at < len(moves) && at < limit; at++ {
		from := moves[at]
		sum := r.sum[from.to]
		if at > 0 {
			sum += r.step(from.variable)
		}
		variables := r.in.Constraint(int(from.to))
		r.looks += int64(len(variables))
		for _, v := range variables {
			if r.cost(sum, r.step(v)) >= 0 || r.met[v] == r.searches || r.tabu[v] > r.taken {
				continue
			}
			next, broken := r.follow(from.to, v, root.to)
			next.parent = int32(at)
			switch {
			case broken < 0:
				continue
			case next.rise < 0:
				return next, true
			case broken == 1:
				moves = append(moves, next)
			case limit == math.MaxInt:
				r.exits = append(r.exits, next)
			}
			r.met[v] = r.searches
		}
	}
	return move{}, false
}

// follow flips v in thought, to mend the constraint from. It counts the others that get worse, or gives -1 if the
// path would come back to its root or flip a hub.
func (r *repairer) follow(from, v, root int32) (next move, broken int) {
	next = move{variable: v, rise: -1}
	step := r.step(v)
	constraints := r.incidence.Of(v)
	if len(constraints) > hubDegree {
		return next, -1
	}
	for _, a := range constraints {
		if a == from {
			continue
		}
		if a == root {
			return next, -1
		}
		cost := r.cost(r.sum[a], step)
		if next.rise += int32(cost); cost > 0 {
			next.to, broken = a, broken+1
		}
	}
	return next, broken
}

// chooseExit weighs a sample of the exits by how shut in they leave the violations that they make.
func (r *repairer) chooseExit() (best move) {
	const trapped = 100 // the score of one that is shut in; a little chance in each score breaks cycles
	lowest := math.MaxInt
	for i := range min(len(r.exits), maxExits) {
		j := i + r.below(len(r.exits)-i)
		exit := r.exits[j]
		r.exits[j] = r.exits[i]
		r.flipPath(exit)
		r.tabu[exit.variable] = math.MaxInt64
		score := r.below(trapped/2) + int(exit.rise)*trapped/10
		for _, a := range r.incidence.Of(exit.variable) {
			if r.energy[r.sum[a]] == 0 {
				continue
			}
			if _, found := r.explore(&r.probe, move{-1, -1, a, 0}, openSize); !found && len(r.probe) < openSize {
				score += trapped + trapped/(1+len(r.probe))
			}
		}
		r.tabu[exit.variable] = 0
		r.flipPath(exit)
		if score < lowest {
			best, lowest = exit, score
		}
	}
	return best
}
