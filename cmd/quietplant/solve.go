package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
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

// solveDisplay shows the progress of each attempt in turn.
type solveDisplay struct {
	open func(label string) *progress // nil once closed

	mu      sync.Mutex
	current *progress
	share   float64
}

func (d *solveDisplay) set(method solve.Method, share float64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == nil {
		return
	}
	// Threads of the exact search may report out of order; in the other methods a fall is a restart.
	if d.current != nil && (d.current.label != string(method) || share < d.share && method != solve.Exact) {
		d.current.close()
		d.current = nil
	}
	if d.current == nil {
		d.current = d.open(string(method))
	}
	d.share = share
	d.current.set(share)
}

func (d *solveDisplay) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open = nil; d.current != nil {
		d.current.close()
	}
}

type solveReport struct {
	Status   solve.Status    `json:"status"`
	Method   solve.Method    `json:"method"`
	Seconds  float64         `json:"seconds"`
	Sweeps   *int            `json:"sweeps"`
	Solution *csp.Assignment `json:"solution"`
}

func (c *solveCommand) print(cmd *cobra.Command, result solve.Result, seconds float64) error {
	if c.json {
		report := solveReport{Status: result.Status, Method: result.Method, Seconds: seconds}
		if result.Sweeps > 0 {
			report.Sweeps = &result.Sweeps
		}
		if result.Status == solve.Satisfiable {
			report.Solution = &result.Solution
		}
		return jsonOutput(cmd).Encode(report)
	}
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16) // keeps its first error for Flush
	_, _ = fmt.Fprintln(out, "s", result.Status)
	if result.Status == solve.Satisfiable {
		const width = 66 // leaves room for one more literal and the final 0 within 80 columns
		line := []byte("v")
		for v, value := range result.Solution {
			if len(line) > width {
				_, _ = out.Write(append(line, '\n'))
				line = line[:1]
			}
			if line = append(line, ' '); !value {
				line = append(line, '-')
			}
			line = strconv.AppendInt(line, int64(v+1), 10)
		}
		_, _ = out.Write(append(line, " 0\n"...))
	}
	return out.Flush()
}

func solveSummary(result solve.Result, seconds float64, stopped error) string {
	took := roughTime(seconds)
	switch {
	case result.Status == solve.Satisfiable:
		return fmt.Sprintf("Solved by %s in %s; the solution is checked.", result.Method, took)
	case result.Status == solve.Unsatisfiable:
		return fmt.Sprintf("The exact search proved in %s that there is no solution.", took)
	case errors.Is(stopped, context.DeadlineExceeded):
		return "No answer before the timeout."
	case stopped != nil:
		return "Interrupted with no answer."
	}
	return fmt.Sprintf("The method %s gave up after %s, which proves nothing; --method auto goes on to an exact search.",
		result.Method, took)
}

func (c *solveCommand) writeMarginals(cmd *cobra.Command, beliefs *bp.Result) error {
	// These go to standard error even under --quiet, as the file is missing or not to be trusted.
	switch {
	case beliefs == nil || beliefs.Sweeps == 0:
		cmd.PrintErrln("No marginals were written: belief propagation was stopped too soon.")
		return nil
	case beliefs.Contradiction():
		cmd.PrintErrln("No marginals were written: belief propagation ended in a contradiction.")
		return nil
	case !beliefs.Converged && c.options.Tolerance != bp.Off:
		cmd.PrintErrln("Belief propagation did not converge; the marginals are those of its last sweep.")
	}
	return files.Write(c.marginals, files.Options{Force: c.force}, func(w io.Writer) error {
		table := csv.NewWriter(w) // keeps its first error for Error
		_ = table.Write([]string{"variable", "marginal"})
		for v, marginal := range beliefs.Marginals() {
			_ = table.Write([]string{strconv.Itoa(v + 1), strconv.FormatFloat(marginal, 'f', 6, 64)})
		}
		table.Flush()
		return table.Error()
	})
}
