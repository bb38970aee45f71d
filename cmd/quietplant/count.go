package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
)

// countJSONBytes bounds the solutions that --json --list holds in memory.
const countJSONBytes = 256 << 20

func init() { commands = append(commands, newCount) }

type countCommand struct {
	common
	limit uint64
	list  bool
}

type countResult struct {
	Solutions string           `json:"solutions"`
	Complete  bool             `json:"complete"`
	Method    exact.Method     `json:"method"`
	Seconds   float64          `json:"seconds"`
	List      []csp.Assignment `json:"list,omitzero"`
}

func newCount() *cobra.Command {
	var c countCommand
	cmd := &cobra.Command{
		Use:   "count FILE",
		Short: "Count the solutions of an instance exactly",
		Long: `Count the solutions of an instance exactly. A solution and its complement are two.

A count that stops at --limit, at --timeout or at Ctrl-C prints "at least" before its number.
The last two exit with code 1.`,
		Example: `  quietplant count hard.cnf
  quietplant count many.occ --list --limit 10`,
		Args: operands("FILE"),
		RunE: c.run,
	}
	cmd.Flags().Uint64Var(&c.limit, "limit", 0, "stop after this `number` of solutions (default no limit)")
	cmd.Flags().BoolVar(&c.list, "list", false, "print each solution as a line of bits, in place of their number")
	c.addJSON(cmd)
	c.addQuiet(cmd)
	c.addThreads(cmd)
	c.addTimeout(cmd, 0, "give up after this `duration`")
	return cmd
}

func (c *countCommand) run(cmd *cobra.Command, args []string) error {
	in, err := readInstance(cmd, args[0])
	if err != nil {
		return err
	}
	result, stopped := c.count(cmd, in)
	number := result.Solutions
	if !result.Complete {
		number = "at least " + number
	}
	switch {
	case c.json:
		err = jsonOutput(cmd).Encode(result)
	case c.list:
		c.note(cmd, "solutions: "+number)
	default:
		_, err = fmt.Fprintln(cmd.OutOrStdout(), number)
	}
	switch {
	case errors.Is(stopped, context.DeadlineExceeded):
		return unfinished(fmt.Errorf("the count did not finish within --timeout %v", c.timeout))
	case stopped != nil:
		return unfinished(fmt.Errorf("the count did not finish: %w", stopped))
	case result.Complete && err == nil:
		c.note(cmd, fmt.Sprintf("counted by %s in %s", result.Method, roughTime(result.Seconds)))
	}
	return err
}

func (c *countCommand) count(cmd *cobra.Command, in *csp.Instance) (countResult, error) {
	ctx, cancel := c.context(cmd)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	bar := c.progress(cmd, "counting")
	defer bar.close()
	bar.set(0)

	var result countResult
	options := exact.Options{Limit: c.limit, Threads: c.threads, Progress: bar.set}
	out := bufio.NewWriter(cmd.OutOrStdout())
	switch {
	case c.list && c.json:
		result.List = []csp.Assignment{}
		options.Visit = func(x csp.Assignment) {
			if result.List = append(result.List, x); len(result.List)*(len(x)+32) > countJSONBytes {
				stop(errors.New("the list is too long for JSON; set --limit, or leave out --json"))
			}
		}
	case c.list:
		options.Visit = func(x csp.Assignment) {
			if _, err := fmt.Fprintln(out, x); err != nil {
				stop(err)
			}
		}
	}
	start := time.Now()
	counted, err := exact.Count(ctx, in, options)
	result.Solutions, result.Complete, result.Method = counted.Solutions.String(), counted.Complete, counted.Method
	result.Seconds = time.Since(start).Seconds()
	return result, cmp.Or(out.Flush(), err)
}
