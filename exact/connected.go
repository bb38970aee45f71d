package exact

import (
	"context"
	"math/big"
	"sync"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact/internal/engine"
)

// countConnected counts one part. The count may pass the limit.
func countConnected(ctx context.Context, in *csp.Instance, options Options) (*big.Int, Method, error) {
	p := choose(ctx, in, options.Threads)
	if p.known != nil && (options.Visit == nil || p.known.Sign() == 0) {
		return p.known, p.method, nil
	}
	count, err := enumerate(ctx, p.engine, in.Rule().Symmetric(), options)
	return count, p.method, err
}

// enumerate runs an engine until it ends or reaches the limit.
func enumerate(parent context.Context, e engine.Engine, symmetric bool, options Options) (*big.Int, error) {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	var (
		mu          sync.Mutex
		count, more big.Int
		reached     bool
	)
	add := func(solutions uint64) {
		if count.Add(&count, more.SetUint64(solutions)); symmetric {
			count.Add(&count, &more)
		}
		if reached = options.Limit > 0 && count.Cmp(more.SetUint64(options.Limit)) >= 0; reached {
			stop()
		}
	}
	job := engine.Job{Threads: options.Threads, Progress: options.Progress, First: options.Limit == 1}
	job.Add = func(solutions uint64) {
		mu.Lock()
		defer mu.Unlock()
		add(solutions)
	}
	if job.Progress == nil {
		job.Progress = func(float64) {}
	}
	if options.Visit != nil {
		job.Visit = func(x csp.Assignment) {
			mu.Lock()
			defer mu.Unlock()
			if ctx.Err() != nil {
				return
			}
			if options.Visit(x); symmetric {
				options.Visit(x.Complement())
			}
			add(1)
		}
	}
	err := e.Enumerate(ctx, job)
	if reached {
		return &count, nil
	}
	if parent.Err() != nil && (err != nil || options.Visit != nil) {
		err = context.Cause(parent)
	}
	return &count, err
}
