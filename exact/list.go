package exact

import (
	"context"
	"errors"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// maxHeldBytes bounds the memory for the solutions of the smaller parts, beyond the first of each.
const maxHeldBytes = 128 << 20

var errTooManyToList = errors.New("the instance's separate parts have too many solutions to list; set a limit")

// lister turns solutions of the parts into solutions of the whole. It holds those of the smaller parts, and
// combines them with each solution of the largest part as that arrives.
type lister struct {
	visit       func(csp.Assignment)
	left        uint64 // of the limit; wraps round from 0, which is no limit
	full        bool
	interrupted bool
	current     csp.Assignment
	held        []*heldPart
	heldBytes   int
}

type heldPart struct {
	variables []int32
	solutions []csp.Assignment
}

func newLister(n int, unused []int32, options Options) *lister {
	l := &lister{visit: options.Visit, left: options.Limit}
	if l.visit == nil {
		return l
	}
	l.current = make(csp.Assignment, n)
	either := []csp.Assignment{{false}, {true}}
	for i := range unused {
		l.held = append(l.held, &heldPart{unused[i : i+1], either})
	}
	return l
}

// visitor returns the function for a part's solutions, or nil if none are wanted.
func (l *lister) visitor(ctx context.Context, stop context.CancelCauseFunc, p part, last bool) func(csp.Assignment) {
	switch {
	case l.visit == nil:
		return nil
	case last:
		return func(x csp.Assignment) {
			l.set(p.variables, x)
			l.combine(ctx)
		}
	}
	held := &heldPart{variables: p.variables}
	l.held = append(l.held, held)
	return func(x csp.Assignment) {
		if held.solutions = append(held.solutions, x); len(held.solutions) > 1 {
			l.heldBytes += len(x) + 48
		}
		if l.heldBytes > maxHeldBytes {
			stop(errTooManyToList)
		}
	}
}

func (l *lister) set(variables []int32, x csp.Assignment) {
	for i, v := range variables {
		l.current[v] = x[i]
	}
}

// combine lists every combination of the held solutions, like an odometer.
func (l *lister) combine(ctx context.Context) {
	if l.visit == nil {
		return
	}
	digits := make([]int, len(l.held))
	for _, p := range l.held {
		l.set(p.variables, p.solutions[0])
	}
	for !l.full {
		l.visit(slices.Clone(l.current))
		l.left--
		if l.full = l.left == 0; l.full || !l.advance(digits) {
			return
		}
		if l.interrupted = ctx.Err() != nil; l.interrupted {
			return
		}
	}
}

func (l *lister) advance(digits []int) bool {
	for i, p := range l.held {
		digits[i] = (digits[i] + 1) % len(p.solutions)
		l.set(p.variables, p.solutions[digits[i]])
		if digits[i] > 0 {
			return true
		}
	}
	return false
}
