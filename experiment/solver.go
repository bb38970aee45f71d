package experiment

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/calibrate"
	"github.com/quietplant/quietplant/internal/journal"
)

func init() { register[Solver]() }

// defaultSolverTimeout exists because PAR-2 needs a limit.
const defaultSolverTimeout = 10 * time.Minute

// Solver compares outside programs on the same instances, and verifies each answer. Its columns are "solved", a count;
// "solved_share"; "par2_seconds"; the quartiles of a sampler's TTS99; and "median_seconds". Its report adds
// solvers.csv with totals and fitted exponents, failures.csv, and a cactus plot. The instance of a run that was
// wrong or crashed is kept in the private subfolder failures, with its key and the output.
type Solver struct {
	// Commands are split at spaces outside quotes, and get no shell. {} stands for the instance, or {opb} and the like
	// for the instance in another format than Format; {out} stands for a file in which the solver writes its answer.
	Commands          []string      `json:"solvers"`
	Format            format.Format `json:"format"` // CNF by default
	Ising             bool          `json:"ising"`
	CompetitionHeader bool          `json:"competition_header"`
	Unique            bool          `json:"unique,omitempty"` // redraw until a count proves the solution unique
}

// Name is "solver".
func (*Solver) Name() string { return "solver" }

// Flags declares --solver, which may be repeated, --unique, and the flags of the format.
func (m *Solver) Flags(flags *flag.FlagSet) {
	flags.Func("solver", "a `command` such as 'cadical -q {}', 'minisat {} {out}' or 'clasp {opb}'; repeat it to compare",
		func(line string) error {
			m.Commands = append(m.Commands, line)
			return nil
		})
	flags.BoolVar(&m.Unique, "unique", false, "use only instances that an exact count proves to have a unique solution")
	flags.Func("format", "the `format` that {} stands for (default cnf)", func(name string) (err error) {
		m.Format, err = format.Parse(name)
		return err
	})
	flags.BoolVar(&m.Ising, "ising", false, "write bqm or coo as an Ising model of spins")
	flags.BoolVar(&m.CompetitionHeader, "competition-header", false, "give opb the Pseudo-Boolean Competition's header")
}

func (m *Solver) variants() (column string, labels []string) { return "solver", m.Commands }

func (m *Solver) solver(variant int) (attempt.Solver, error) {
	options := format.Options{Ising: m.Ising, CompetitionHeader: m.CompetitionHeader}
	return attempt.Parse(m.Commands[variant], m.Format, options)
}

func (m *Solver) prepare(spec *Spec, points []Point) error {
	if len(m.Commands) == 0 {
		return errors.New("the measure solver needs a command, such as --solver 'cadical -q {}'")
	}
	spec.Timeout, m.Format = cmp.Or(spec.Timeout, defaultSolverTimeout), cmp.Or(m.Format, format.CNF)
	for variant, line := range m.Commands {
		if slices.Contains(m.Commands[:variant], line) {
			return fmt.Errorf("the solver %q is given twice", line)
		}
		solver, err := m.solver(variant)
		if err != nil {
			return err
		}
		if err := solver.Find(); err != nil {
			return err
		}
	}
	if m.Unique {
		return certifiable(*spec, points)
	}
	return nil
}

func (m *Solver) instance(ctx context.Context, t trial) (*csp.Instance, *ensemble.Key, error) {
	if !m.Unique {
		return t.instance(ctx)
	}
	unique, err := t.uniqueInstance(ctx)
	return unique.Instance, unique.Key, err
}

func (m *Solver) run(ctx context.Context, t trial) (journal.Result, error) {
	solver, err := m.solver(t.variant)
	if err != nil {
		return journal.Result{}, err
	}
	in, key, err := m.instance(ctx, t)
	if err != nil {
		return journal.Result{}, err
	}
	run, err := solver.Try(ctx, in, key.Solution, t.timeout)
	if err != nil {
		return journal.Result{}, err
	}
	// A command that is merely mistyped would otherwise fill the journal with failures.
	if silent(run) && !answersAtAll(ctx, solver, t) {
		if run.Outcome == attempt.NoAnswer {
			run.Reason += "; " + attempt.NoAnswerHint
		}
		return journal.Result{}, fmt.Errorf("the solver %q never answers: %s", m.Commands[t.variant], run.Reason)
	}
	result := journal.Result{Outcome: finished, Values: map[string]float64{"solved": bit(run.Outcome == attempt.Solved)}}
	switch {
	case run.Outcome.Failure():
		// The note goes into the report, which is for publishing, so it names the files and not the seed.
		name := fmt.Sprintf("failures/n%d-point%d-trial%d-solver%d", t.N, t.point, t.number, t.variant)
		_, err := run.Keep(ctx, filepath.Join(t.dir, name), in, key, solver.Format, solver.Options)
		result.Outcome = string(run.Outcome)
		result.Note = run.Reason + "; the instance is kept as " + name + solver.Format.Extension()
		return result, err
	case run.Outcome != attempt.Solved:
		result.Outcome, result.Note = outOfBudget, string(run.Outcome)
	}
	result.Values["seconds"] = run.Seconds
	if !math.IsNaN(run.TTS99) {
		result.Values["tts99_seconds"], result.Values["success_rate"] = run.TTS99, run.SuccessRate
		result.Values["self_timed"] = bit(run.SelfTimed)
	}
	return result, nil
}

func silent(run attempt.Result) bool {
	return run.Outcome == attempt.NoAnswer || run.Outcome == attempt.Crashed
}

// answersAtAll tries a tiny instance of the trial's family.
func answersAtAll(ctx context.Context, solver attempt.Solver, t trial) bool {
	t.N = calibrate.For(t.Spec).Smallest
	in, key, err := t.instance(ctx)
	if err != nil {
		return true
	}
	run, err := solver.Try(ctx, in, key.Solution, t.timeout)
	return err != nil || !silent(run)
}
