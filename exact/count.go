package exact

import (
	"context"
	"errors"
	"math/big"
	"runtime"

	"github.com/quietplant/quietplant/csp"
)

// ErrUnsatisfiable is the error of [Solve] once it has proved that there is no solution.
var ErrUnsatisfiable = errors.New("the instance is unsatisfiable")

// Options are the settings of a count. The zero value counts all solutions on all cores.
type Options struct {
	Limit    uint64               // stop at this many solutions; 0 for no limit
	Threads  int                  // 0 for all cores
	Visit    func(csp.Assignment) // gets each counted solution, one at a time, and may keep it
	Progress func(share float64)  // gets the finished share of the search now and then, from any thread
}

// Result is a count. A solution and its complement are two.
type Result struct {
	Solutions *big.Int // a lower bound unless Complete; never above the limit
	Complete  bool     // there are no other solutions; false whenever the limit was reached
	Method    Method   // the engine of the last part searched, which is the largest unless an earlier one failed
}

// Count counts the solutions. When the context ends first, it returns a lower bound with the context's error.
func Count(ctx context.Context, in *csp.Instance, options Options) (Result, error) {
	if options.Threads <= 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	parts, unused := split(in)
	list, total := newLister(in.N(), unused, options), newProduct(len(unused))
	result := Result{Solutions: new(big.Int), Method: Search}
	var err error
	for i, p := range parts {
		last := i == len(parts)-1
		partOptions := Options{
			Limit: total.missing(options.Limit), Threads: options.Threads, Visit: list.visitor(ctx, stop, p, last),
		}
		if last {
			partOptions.Progress = options.Progress
		}
		var count *big.Int
		count, result.Method, err = countConnected(ctx, p.instance, partOptions)
		if count.Sign() == 0 || err != nil && !last {
			result.Complete = err == nil
			return result, err
		}
		total.times(count)
	}
	if len(parts) == 0 {
		list.combine(ctx)
	}
	if err == nil && list.interrupted {
		err = ctx.Err()
	}
	result.Solutions, result.Complete = total.value(), err == nil
	if limit := new(big.Int).SetUint64(options.Limit); options.Limit > 0 && result.Solutions.Cmp(limit) >= 0 {
		result.Solutions, result.Complete = limit, false
	}
	return result, err
}

// Solve returns a solution, [ErrUnsatisfiable], or the context's error. It ignores the options Limit and Visit.
func Solve(ctx context.Context, in *csp.Instance, options Options) (csp.Assignment, error) {
	var solution csp.Assignment
	options.Limit, options.Visit = 1, func(x csp.Assignment) { solution = x }
	result, err := Count(ctx, in, options)
	switch {
	case result.Complete:
		return nil, ErrUnsatisfiable
	case solution != nil:
		return solution, nil
	}
	return nil, err
}
