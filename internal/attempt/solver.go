// Package attempt gives an instance to a user's solver and judges what comes back. Call [Parse] for a [Solver], and
// [Solver.Try] for each instance.
package attempt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/quietplant/quietplant/answer"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/runner"
)

// Solver is a command and the format that it reads.
type Solver struct {
	command runner.Command
	Format  format.Format
	Options format.Options
}

// Parse reads a command line as [runner.Parse] does. A placeholder such as {opb} in place of {} overrides the format.
// Of the options, those that do not apply to the format are dropped, as solvers of several formats may share them.
func Parse(line string, f format.Format, options format.Options) (Solver, error) {
	var named format.Format
	for _, candidate := range format.All() {
		mark := regexp.MustCompile(`(?i)\{` + string(candidate) + `\}`)
		if !mark.MatchString(line) {
			continue
		}
		if named != "" {
			return Solver{}, fmt.Errorf("solver %q asks for both %s and %s", line, named, candidate)
		}
		named, line = candidate, mark.ReplaceAllLiteralString(line, "{}")
	}
	f = cmp.Or(named, f, format.CNF)
	command, err := runner.Parse(line)
	return Solver{command, f, format.Options{
		Ising:             options.Ising && (f == format.BQM || f == format.COO),
		CompetitionHeader: options.CompetitionHeader && f == format.OPB,
		Threads:           1,
	}}, err
}

// Find reports a program that is missing or cannot be run.
func (s Solver) Find() error { return s.command.Find() }

// Try runs the solver for at most the limit, or without one for 0. The planted solution, which may be nil, only
// refutes a claim of unsatisfiability: the solver gets a copy of the instance, alone in a temporary folder.
//
// What the solver does wrong is an outcome. An error means that it could not be run, or that the context ended.
func (s Solver) Try(ctx context.Context, in *csp.Instance, planted csp.Assignment, limit time.Duration,
) (result Result, err error) {
	dir, err := os.MkdirTemp("", "quietplant-solver-")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // what a solver leaves there must not cost its result
	path := filepath.Join(dir, "instance"+s.Format.Extension())
	if err := format.WriteFile(ctx, path, in, s.Format, s.Options); err != nil {
		return Result{}, err
	}
	problem, err := s.problem(in, path)
	if err != nil {
		return Result{}, err
	}
	run, err := s.command.Run(ctx, runner.Job{Instance: path, Limit: limit})
	if err != nil {
		return Result{}, err
	}
	if run.Ending != runner.Exited {
		return unfinished(run), nil
	}
	report, unreadable := problem.Verify(bytes.NewReader(run.Answer), "output", answer.Options{Planted: planted})
	if errors.Is(unreadable, answer.ErrOtherSolution) {
		return Result{}, unreadable
	}
	if unreadable != nil {
		report = &answer.Report{Verdict: answer.Invalid, Reason: unreadable.Error()}
	}
	if err := settle(ctx, problem, report, limit); err != nil {
		return Result{}, err
	}
	return judge(run, report), nil
}

// problem reads the file back if it has auxiliary variables that a model must get right.
func (s Solver) problem(in *csp.Instance, path string) (*answer.Problem, error) {
	if f := s.Format; (f == format.CNF || f == format.XNF || f == format.OPB) && f.Variables(in) > in.N() {
		return answer.Load(path)
	}
	return answer.NewProblem(in), nil
}

// settle gives our own search as long as the solver had to check its claim of unsatisfiability.
func settle(ctx context.Context, problem *answer.Problem, report *answer.Report, limit time.Duration) error {
	if report.Verdict != answer.UncheckedUnsat {
		return nil
	}
	search, cancel := context.WithTimeout(ctx, cmp.Or(limit, time.Hour))
	defer cancel()
	if err := problem.Settle(search, report, nil, 1); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return ctx.Err()
}
