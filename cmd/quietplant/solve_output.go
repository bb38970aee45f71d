package main

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/solve"
)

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
