package answer

import (
	"context"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
)

// Settle tries to turn the verdict [UncheckedUnsat] into [FalseUnsat] or [ConfirmedUnsat]; it leaves others alone.
// It tries the candidate, which may be nil or any assignment, and then searches exhaustively on so many threads
// (0 for all cores), unless the problem is a CNF of another origin. If the context ends first, the report stays as it
// is and the context's error is returned.
func (p *Problem) Settle(ctx context.Context, r *Report, candidate csp.Assignment, threads int) error {
	if p.checkPlanted(candidate) == nil {
		p.refute(r, candidate, "the planted solution satisfies the instance")
	}
	p.refute(r, make(csp.Assignment, p.own), "all false is a solution")
	p.refute(r, slices.Repeat(csp.Assignment{true}, p.own), "all true is a solution")
	if r.Verdict != UncheckedUnsat || p.instance == nil {
		return nil
	}
	result, err := exact.Count(ctx, p.instance, exact.Options{
		Limit: uint64(len(p.excluded)) + 1, Threads: threads,
		Visit: func(x csp.Assignment) { p.refute(r, x, "our own search found a solution") },
	})
	if r.Verdict != UncheckedUnsat {
		return nil
	}
	if err == nil && result.Complete {
		r.Verdict, r.Reason = ConfirmedUnsat, "the solver claims that there is no solution, and our own search agrees"
	}
	return err
}

// refute settles an unchecked claim if x is a solution.
func (p *Problem) refute(r *Report, x csp.Assignment, proof string) {
	if r.Verdict == UncheckedUnsat && x != nil && p.check(x) == nil {
		r.Verdict, r.Reason = FalseUnsat, "the solver's error: it claims that there is no solution, but "+proof
	}
}
