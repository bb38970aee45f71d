package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/solve"
)

func init() { commands = append(commands, newSolve) }

// solveExitCodes are those of the SAT Competition.
var solveExitCodes = map[solve.Status]int{solve.Satisfiable: 10, solve.Unsatisfiable: 20, solve.Unknown: 0}

type solveCommand struct {
	common
	options   solve.Options
	marginals string
}

func newSolve() *cobra.Command {
	c := &solveCommand{options: solve.Options{Method: solve.Auto}}
	cmd := &cobra.Command{
		Use:   "solve FILE",
		Short: "Find a solution, or prove that there is none",
		Long: `Find a solution, or prove that there is none. Every solution is checked before it is printed.

The methods:
  auto       picks among the others, and ends with exact if they fail
  exact      complete search; the only one that can say UNSATISFIABLE
  bp         belief propagation, for planted instances above l_l
  reinforce  reinforced belief propagation with local repair, below l_d
  walk       focused local search

The output follows the SAT Competition: an "s" line, then "v" lines. The exit code is 10 for
SATISFIABLE, 20 for UNSATISFIABLE, and 0 for UNKNOWN, as after a timeout or Ctrl-C.`,
		Example: `  quietplant solve instance.occ
  quietplant solve instance.cnf --method walk --timeout 30s
  quietplant solve instance.occ --method bp --marginals marginals.csv`,
		Args: operands("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.Func("method", "use this `method`: auto, exact, bp, reinforce or walk (default auto)",
		func(text string) (err error) {
			c.options.Method, err = solve.ParseMethod(text)
			return err
		})
	flags.Func("max-sweeps", "give up an incomplete method after this `number` of sweeps", func(text string) (err error) {
		if c.options.MaxSweeps, err = strconv.Atoi(text); err != nil || c.options.MaxSweeps < 1 {
			return errors.New("give a whole number from 1 up")
		}
		return nil
	})
	flags.Func("tolerance", "stop BP at this mean `change` of a message; 0 runs all of --max-sweeps (default a safe rule)",
		func(text string) error {
			tolerance, err := strconv.ParseFloat(text, 64)
			if err != nil || !(tolerance >= 0 && tolerance <= 1) {
				return errors.New("give a number from 0 to 1, such as 0.002")
			}
			c.options.Tolerance = cmp.Or(tolerance, bp.Off)
			return nil
		})
	flags.StringVar(&c.options.Seed, "seed", "", "any `text`; another one makes the incomplete methods go another way")
	flags.StringVar(&c.marginals, "marginals", "", "write BP's marginals to this CSV `file`; - prints them alone")
	c.addTimeout(cmd, 0, "say UNKNOWN after this `duration`")
	c.addThreads(cmd)
	c.addJSON(cmd)
	c.addQuiet(cmd)
	c.addForce(cmd)
	return cmd
}

func (c *solveCommand) run(cmd *cobra.Command, path string) error {
	c.options.Threads, c.options.Beliefs = c.threads, c.marginals != ""
	if err := c.checkMarginalsPath(path); err != nil {
		return err
	}
	ctx, cancel := c.context(cmd)
	defer cancel()
	cmd.SetContext(ctx)
	result := solve.Result{Status: solve.Unknown, Method: c.options.Method}
	in, err := readInstance(cmd, path)
	start := time.Now()
	if err == nil {
		result, err = c.search(cmd, in)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return err
	}
	seconds := time.Since(start).Seconds()
	if c.marginals != files.Standard {
		if err := c.print(cmd, result, seconds); err != nil {
			return err
		}
	}
	c.note(cmd, solveSummary(result, seconds, err))
	if c.marginals != "" {
		if err := c.writeMarginals(cmd, result.Beliefs); err != nil {
			return err
		}
	}
	return exitError{code: solveExitCodes[result.Status]}
}

func (c *solveCommand) checkMarginalsPath(instance string) error {
	switch {
	case c.marginals == "":
		return nil
	case c.marginals == files.Standard && c.json:
		return errors.New("--json and --marginals - both need standard output")
	case c.marginals != files.Standard && files.Same(c.marginals, instance):
		return fmt.Errorf("--marginals %s would overwrite the instance", c.marginals)
	}
	return files.CheckTarget(c.marginals, c.force)
}

// search is solve.Solve with a display. Once the context ends it waits only a moment, because setting up a very large
// instance cannot be interrupted.
func (c *solveCommand) search(cmd *cobra.Command, in *csp.Instance) (solve.Result, error) {
	const grace = 300 * time.Millisecond
	display := solveDisplay{open: func(label string) *progress { return c.progress(cmd, label) }}
	defer display.close()
	c.options.Progress = display.set
	ctx, done := cmd.Context(), make(chan struct{})
	var result solve.Result
	var err error
	go func() {
		defer close(done)
		result, err = solve.Solve(ctx, in, c.options)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	select {
	case <-done:
		return result, err
	case <-time.After(grace):
		return solve.Result{Status: solve.Unknown, Method: c.options.Method}, ctx.Err()
	}
}
