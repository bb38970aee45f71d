package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/chart"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/quantum"
)

// gapSteps is the default for --steps when a curve is written.
const gapSteps = 40

func init() { commands = append(commands, newGap) }

type gapCommand struct {
	common
	csv, plot  string
	plotFormat chart.Format
	steps      int
	mebibytes  uint32
}

type gapResult struct {
	Gap        float64 `json:"gap"`
	S          float64 `json:"s"`
	Even       bool    `json:"even_sector"`
	Degenerate bool    `json:"degenerate"`
	Violated   int     `json:"violated"`
	Optima     int64   `json:"optima"`
	Points     int     `json:"points"`
	Seconds    float64 `json:"seconds"`
}

func newGap() *cobra.Command {
	var c gapCommand
	cmd := &cobra.Command{
		Use:   "gap FILE",
		Short: "Compute the smallest quantum annealing gap of a small instance",
		Long: `Compute the smallest gap, over s from 0 to 1, between the two lowest levels of

  H(s) = -(1-s) * (sum of sigma_x) + s * (number of violated constraints).

Under a symmetric rule the levels are those of the even sector. Time and memory double with each variable.
An instance with several solutions, beyond a symmetric pair, has no gap at s = 1; use generate --unique.`,
		Example: `  quietplant generate 2-in-4 -n 16 --unique -o small.occ
  quietplant gap small.occ --plot gap.png --csv gap.csv`,
		Args: operands("FILE"),
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.csv, "csv", "", "write the levels against s to this `file`, or - for standard output")
	cmd.Flags().StringVar(&c.plot, "plot", "", "draw the levels and the gap in this `file` (.png, .svg or .pdf)")
	cmd.Flags().IntVar(&c.steps, "steps", 0,
		fmt.Sprintf("also compute this `number` of equal steps of s (default %d with --csv or --plot)", gapSteps))
	cmd.Flags().Uint32Var(&c.mebibytes, "memory", 0, "use at most this many `MiB` (default what is available)")
	c.addJSON(cmd)
	c.addQuiet(cmd)
	c.addForce(cmd)
	c.addThreads(cmd)
	c.addTimeout(cmd, 0, "give up after this `duration`")
	return cmd
}

func (c *gapCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkOutputs(args[0]); err != nil {
		return err
	}
	in, err := readInstance(cmd, args[0])
	if err != nil {
		return err
	}
	wantsCurve := c.csv != "" || c.plot != ""
	if wantsCurve && !cmd.Flags().Changed("steps") {
		c.steps = gapSteps
	}
	start := time.Now()
	result, err := c.compute(cmd, in)
	if errors.Is(err, context.DeadlineExceeded) {
		return unfinished(fmt.Errorf("the gap was not found within --timeout %v", c.timeout))
	}
	if err == nil {
		err = c.print(cmd, result, time.Since(start).Seconds())
	}
	switch {
	case err != nil:
		return err
	case wantsCurve && result.Degenerate:
		return unfinished(errors.New("no curve is written for an instance without a gap"))
	}
	if c.csv != "" {
		err = files.Write(c.csv, files.Options{Force: c.force}, func(w io.Writer) error { return gapCSV(w, result) })
	}
	if c.plot != "" {
		draw := func(w io.Writer) error { return gapFigure(in, result).Write(w, c.plotFormat) }
		err = errors.Join(err, files.Write(c.plot, files.Options{Force: c.force}, draw))
	}
	return err
}

// checkOutputs refuses before the work what could not be written after it.
func (c *gapCommand) checkOutputs(input string) (err error) {
	switch {
	case c.csv == files.Standard && c.json:
		return errors.New("--csv - and --json cannot share standard output")
	case c.plot != "" && c.plot == c.csv:
		return errors.New("--csv and --plot name the same file")
	case c.plot != "":
		if c.plotFormat, err = chart.FormatOf(c.plot); err != nil {
			return err
		}
	}
	for _, path := range []string{c.csv, c.plot} {
		if path == "" {
			continue
		}
		if !files.IsStream(path) && files.Same(path, input) {
			return fmt.Errorf("%s is the instance itself", path)
		}
		if err := files.CheckTarget(path, c.force); err != nil {
			return err
		}
	}
	return nil
}

func (c *gapCommand) compute(cmd *cobra.Command, in *csp.Instance) (quantum.Result, error) {
	ctx, cancel := c.context(cmd)
	defer cancel()
	bar := c.progress(cmd, "diagonalising")
	defer bar.close()
	return quantum.Gap(ctx, in, quantum.Options{
		Threads: c.threads, Steps: c.steps, MaxBytes: int64(c.mebibytes) << 20, Progress: bar.set,
	})
}

func (c *gapCommand) print(cmd *cobra.Command, r quantum.Result, seconds float64) (err error) {
	line := fmt.Sprintf("gap %.5g at s = %.4f", r.Gap, r.S)
	switch {
	case r.Degenerate && r.Violated == 0:
		line = fmt.Sprintf("no gap at s = 1: the instance has %d solutions; generate --unique avoids that", r.Optima)
	case r.Degenerate:
		line = fmt.Sprintf("no gap at s = 1: %d assignments tie for the fewest violated constraints", r.Optima)
	case r.Even:
		line += ", in the even sector"
	}
	if r.Violated > 0 {
		c.note(cmd, fmt.Sprintf("the instance is unsatisfiable: the best assignments violate %d of its constraints",
			r.Violated))
	}
	switch {
	case c.json:
		if r.Degenerate {
			c.note(cmd, line)
		}
		return jsonOutput(cmd).Encode(gapResult{
			r.Gap, r.S, r.Even, r.Degenerate, r.Violated, r.Optima, len(r.Curve), seconds,
		})
	case c.csv == files.Standard:
		c.note(cmd, line)
	default:
		_, err = fmt.Fprintln(cmd.OutOrStdout(), line)
	}
	return err
}

func gapCSV(w io.Writer, result quantum.Result) error {
	rows := [][]string{{"s", "ground", "excited", "gap"}}
	for _, point := range result.Curve {
		var row []string
		for _, value := range []float64{point.S, point.Ground, point.Excited, point.Gap()} {
			row = append(row, strconv.FormatFloat(value, 'g', 10, 64))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func gapFigure(in *csp.Instance, result quantum.Result) chart.Figure {
	var ground, excited, gap []chart.Point
	for _, point := range result.Curve {
		ground = append(ground, chart.Point{X: point.S, Y: point.Ground})
		excited = append(excited, chart.Point{X: point.S, Y: point.Excited})
		gap = append(gap, chart.Point{X: point.S, Y: point.Gap()})
	}
	title, s := fmt.Sprintf("%v, N = %d", in.Rule(), in.N()), chart.Axis{Label: "s", Max: 1}
	if result.Even {
		title += ", even sector"
	}
	return chart.Figure{Title: title, Panels: []chart.Panel{{
		X: s, Y: chart.Axis{Label: "energy"},
		Series: []chart.Series{
			{Name: "ground state", Points: ground, Style: chart.Solid},
			{Name: "first excited state", Points: excited, Style: chart.Dashed},
		},
	}, {
		X: s, Y: chart.Axis{Label: "gap", Log: true},
		Series: []chart.Series{{Name: fmt.Sprintf("gap, with minimum %.4g", result.Gap), Points: gap}},
		Marks:  []chart.Mark{{X: result.S, Label: fmt.Sprintf("s = %.3f", result.S)}},
	}}}
}
