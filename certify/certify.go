// Package certify draws planted instances that are proved to have no other solution. Call [Generate]; [Estimate] and
// [LargestN] tell beforehand what that will cost.
//
// "No other" leaves out the complement of the planted solution, which solves every instance of a symmetric rule.
package certify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/theory"
)

// DefaultTries is the number of instances that [Generate] draws before it gives up, unless told otherwise.
const DefaultTries = 1000

// The ways in which certifying fails.
var (
	ErrHopeless    = errors.New("a unique solution cannot be had")
	ErrOutOfTries  = errors.New("no instance with a unique solution was found")
	ErrOutOfBudget = errors.New("uniqueness is unknown, as the count did not finish")
)

// Options are the settings of [Generate]. The zero value uses all cores for as long as the context lasts.
type Options struct {
	Threads  int                 // 0 for all cores
	Tries    int                 // 0 for DefaultTries
	Budget   time.Duration       // for the counts of all tries together; 0 for no limit
	Progress func(share float64) // gets the finished share of the current count, from any thread
}

// Result is the last instance that [Generate] drew.
type Result struct {
	Instance *csp.Instance
	Key      *ensemble.Key // its seed gives this instance at the first try, here and in ensemble.Generate
	Tries    int
}

// Generate redraws until a finished count finds only the planted solution, and marks the key as certified. Which
// instance that is depends on the spec and the seed alone.
//
// With [ErrOutOfBudget] the result holds the instance that was being counted, with an unchecked key. With any other
// error it is empty.
func Generate(ctx context.Context, spec ensemble.Spec, seed string, options Options) (Result, error) {
	if err := Check(spec); err != nil {
		return Result{}, err
	}
	budget := ctx
	if options.Budget > 0 {
		var cancel context.CancelFunc
		budget, cancel = context.WithTimeout(ctx, options.Budget)
		defer cancel()
	}
	tries := cmp.Or(options.Tries, DefaultTries)
	for try, trySeed := 1, seed; try <= tries; try, trySeed = try+1, random.Derive(seed, "certify", try) {
		in, key, err := ensemble.Generate(ctx, spec, trySeed, options.Threads)
		if err != nil {
			return Result{}, err
		}
		switch unique, err := isUnique(budget, in, key.Solution, options); {
		case unique:
			key.Unique = ensemble.Certified
			return Result{in, key, try}, nil
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
			return Result{in, key, try}, fmt.Errorf("%w in %v", ErrOutOfBudget, options.Budget)
		case err != nil:
			return Result{}, err
		}
	}
	return Result{}, fmt.Errorf("%w in %d tries", ErrOutOfTries, tries)
}

// isUnique counts. It trusts the count only if every listed solution passes the naive checker and the planted one is
// among them.
func isUnique(ctx context.Context, in *csp.Instance, planted csp.Assignment, options Options) (bool, error) {
	want := 1
	if in.Rule().Symmetric() {
		want = 2
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	var found []csp.Assignment
	result, err := exact.Count(ctx, in, exact.Options{
		Limit: uint64(want + 1), Threads: options.Threads, Progress: options.Progress,
		Visit: func(x csp.Assignment) { found = append(found, x) },
	})
	if err != nil || !result.Complete {
		return false, err
	}
	if result.Solutions.Int64() != int64(want) || len(found) != want ||
		!slices.ContainsFunc(found, func(x csp.Assignment) bool { return slices.Equal(x, planted) }) ||
		slices.ContainsFunc(found, func(x csp.Assignment) bool { return csp.Check(in, x) != nil }) {
		return false, errors.New("the count contradicts the planted solution, which is a bug in quietplant")
	}
	return true, nil
}

// Check reports why [Generate] would refuse the spec at once: an error of [ensemble.Spec.Check], or [ErrHopeless].
func Check(spec ensemble.Spec) error {
	if spec.Random {
		return fmt.Errorf("%w from the random ensemble, whose instances mostly have none or many; "+
			"plant one, which on a regular graph gives the same law once the solution is unique", ErrHopeless)
	}
	if err := spec.Check(); err != nil {
		return err
	}
	// A small instance below l_s can still be lucky.
	const hopelessLogSolutions = 12
	entropy := theory.AnnealedEntropy(spec.Rule, spec.Degrees)
	if logSolutions := entropy * float64(spec.N); logSolutions > hopelessLogSolutions {
		return fmt.Errorf("%w: below l_s, %v with %s has about 10^%.0f solutions at N = %d; raise the degree",
			ErrHopeless, spec.Rule, spec.Degrees.Describe(), logSolutions/math.Ln10, spec.N)
	}
	return nil
}
