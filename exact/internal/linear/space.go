// Package linear lists solutions by way of the linear equations that a rule implies. Ask [SetupSeconds] whether
// elimination is affordable, call [New], and use the [Space] as an engine.
//
// When all allowed sums agree modulo a prime p, each constraint is an equation over GF(p). Elimination leaves d free
// variables that decide all others, so at most 2^d assignments remain to be searched.
package linear

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"runtime"
	"sync"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
	"github.com/quietplant/quietplant/internal/linalg"
)

// maxSearched is the largest dimension that is searched, far beyond what could finish.
const maxSearched = 200

// Space is the solutions of an instance's equations modulo one prime. It is an [engine.Engine].
type Space struct {
	in        *csp.Instance
	field     linalg.Field
	solutions *linalg.Solutions // nil when the equations are inconsistent
	search    func() *search    // built on first use
}

// SetupSeconds estimates, in linear time, what elimination costs on one thread. It is infinite when the rule implies
// no equations, or when they would need more than [linalg.MaxBytes].
func SetupSeconds(in *csp.Instance) float64 {
	plan, fields, err := prepare(in)
	if err != nil {
		return math.Inf(1)
	}
	return plan.Seconds(fields[0])
}

// New eliminates the instance's equations. Zero threads means all cores.
//
// The rank can drop modulo one prime, and larger primes prune faster. So where the rule leaves a choice, New tries
// further primes for as long as they cost less than the search that they might shorten.
func New(ctx context.Context, in *csp.Instance, threads int) (*Space, error) {
	plan, fields, err := prepare(in)
	if err != nil {
		return nil, err
	}
	if threads < 1 {
		threads = runtime.GOMAXPROCS(0)
	}
	var best *Space
	for _, field := range fields {
		if best != nil && (in.N()-in.M() > maxSearched || plan.Seconds(field) >= best.Seconds(ctx)/4) {
			break
		}
		s, err := newSpace(ctx, in, plan, field, threads)
		if err != nil {
			return nil, err
		}
		if best == nil || s.Seconds(ctx) < best.Seconds(ctx) {
			best = s
		}
	}
	return best, nil
}

func newSpace(ctx context.Context, in *csp.Instance, plan *linalg.Plan, f linalg.Field, threads int) (*Space, error) {
	solutions, err := plan.Solve(ctx, f, in.Rule().Sums()[0], threads)
	if err != nil {
		return nil, err
	}
	return &Space{in, f, solutions, sync.OnceValue(func() *search { return newSearch(in, f, solutions) })}, nil
}

// prepare peels the equations and lists the fields in which they hold, cheapest first.
func prepare(in *csp.Instance) (*linalg.Plan, []linalg.Field, error) {
	var fields []linalg.Field
	for _, prime := range primes(in.Rule()) {
		fields = append(fields, linalg.NewField(prime))
	}
	if fields == nil {
		return nil, nil, errors.New("the rule implies no linear equation")
	}
	incidence := sync.OnceValue(in.Incidence) // never built for an instance that is refused by its size
	plan, err := linalg.NewPlan(linalg.System{
		Unknowns:    in.N(),
		Equations:   in.M(),
		Terms:       func(a int32) []int32 { return in.Constraint(int(a)) },
		Occurrences: func(v int32) []int32 { return incidence().Of(v) },
	})
	return plan, fields, err
}

func primes(rule csp.Rule) (primes []int) {
	modulus := rule.Modulus()
	switch {
	case rule.Parity():
		return []int{2}
	case modulus == 0:
		return []int{2, 3, linalg.MaxPrime} // any prime serves, and the last seldom divides K or a degree
	}
	for prime := 2; modulus > 1; prime++ {
		if modulus%prime == 0 {
			primes = append(primes, prime)
		}
		for modulus%prime == 0 {
			modulus /= prime
		}
	}
	return primes
}

// Dimension is the number of variables that the equations leave free. It is 0 when they are inconsistent.
func (s *Space) Dimension() int {
	if s.solutions == nil {
		return 0
	}
	return s.solutions.Dimension()
}

// Count gives the number of solutions, complements included, if the equations alone decide it.
func (s *Space) Count() (count *big.Int, known bool) {
	switch {
	case s.solutions == nil:
		return new(big.Int), true
	case s.in.Rule().Parity():
		return new(big.Int).Lsh(big.NewInt(1), uint(s.Dimension())), true
	}
	return nil, false
}

// Seconds estimates what Enumerate costs on one thread. It is 0 when [Space.Count] knows the answer, as solutions
// then come as fast as they can be written, and infinite when the space is too large to search.
func (s *Space) Seconds(context.Context) float64 {
	if _, known := s.Count(); known {
		return 0
	}
	if s.Dimension() > maxSearched {
		return math.Inf(1)
	}
	return s.search().seconds
}

// Enumerate reports the solutions, as [engine.Engine] specifies. It fails when [Space.Seconds] is infinite.
func (s *Space) Enumerate(ctx context.Context, job engine.Job) error {
	switch {
	case s.solutions == nil:
		return nil
	case s.in.Rule().Parity():
		return s.list(ctx, job)
	case s.Dimension() > maxSearched:
		return fmt.Errorf("%d free dimensions are too many to search; the limit is %d", s.Dimension(), maxSearched)
	}
	return s.search().run(ctx, job)
}
