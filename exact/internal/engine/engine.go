// Package engine is the contract between package exact and its ways of listing solutions. Implement [Engine].
package engine

import (
	"context"

	"github.com/quietplant/quietplant/csp"
)

// Engine lists the solutions of one connected instance, in which every variable is in some constraint.
// Under a symmetric rule it reports exactly one of each solution and its complement.
type Engine interface {
	// Seconds estimates what Enumerate costs on one thread, and takes far less than that itself.
	Seconds(ctx context.Context) float64
	// Enumerate returns nil only after reporting every solution once. It returns the context's error soon after
	// the context ends, which is also how a caller stops at a limit.
	Enumerate(ctx context.Context, job Job) error
}

// Job says how to run an engine and where its results go. Its functions may be called from several threads at once.
type Job struct {
	Threads  int                  // at least 1
	First    bool                 // the context ends at the first report, so a place may be searched twice
	Visit    func(csp.Assignment) // takes each solution and keeps it; nil when only their number matters
	Add      func(count uint64)   // takes the number of solutions just found, when Visit is nil
	Progress func(share float64)  // takes the finished share of the work, from 0 to 1, now and then; never nil
}

// Report passes on one solution.
func (job Job) Report(x csp.Assignment) {
	if job.Visit == nil {
		job.Add(1)
		return
	}
	job.Visit(x)
}
