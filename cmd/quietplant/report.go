package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/experiment"
)

func init() { commands = append(commands, newReport) }

type reportCommand struct {
	common
	options experiment.ReportOptions
	trials  int
}

func newReport() *cobra.Command {
	var c reportCommand
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a sweep's table and plots",
		Long: `Write DIR/summary.csv, with a row for each point of a sweep and 95% confidence intervals, and plots with
error bars and the theory's thresholds. The sweep may be unfinished or still running. What is missing or out
of budget is said, and so are a solver's wrong answers and crashes.`,
		Example: `  quietplant report unique
  quietplant report unique --plots pdf --each-trial`,
		Args: operands("DIR"),
		RunE: c.run,
	}
	cmd.Flags().StringSliceVar(&c.options.Plots, "plots", []string{"png"},
		"the `formats` of the plots: png, svg, pdf or none")
	cmd.Flags().BoolVar(&c.options.EachTrial, "each-trial", false, "also write trials.csv, with a row for each trial")
	cmd.Flags().IntVar(&c.trials, "trials", 0, "use only the first `number` trials of each point")
	c.addQuiet(cmd)
	return cmd
}

func (c *reportCommand) run(cmd *cobra.Command, args []string) error {
	sweep, err := experiment.Open(args[0])
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("trials") {
		if most := sweep.Spec().Trials; c.trials > most {
			return fmt.Errorf("the sweep has only %d trials a point", most)
		}
		if err := sweep.SetTrials(c.trials); err != nil {
			return err
		}
	}
	summary, err := sweep.Summary()
	if err != nil {
		return err
	}
	none := func(format string) bool { return strings.EqualFold(format, "none") }
	c.options.Plots = slices.DeleteFunc(c.options.Plots, none)
	paths, err := summary.Report(args[0], c.options)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(paths, "\n")); err != nil {
		return err
	}
	trials, _, _ := summary.Totals()
	c.note(cmd, fmt.Sprintf("grid points: %d; trials: %d", len(sweep.Points()), trials))
	// Figures from part of the trials can mislead, so --quiet does not hide this.
	for _, line := range summary.Caveats() {
		cmd.PrintErrln(line)
	}
	return nil
}
