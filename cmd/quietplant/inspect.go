package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/theory"
)

func init() { commands = append(commands, newInspect) }

func newInspect() *cobra.Command {
	var flags common
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Show what an instance is, and how hard",
		Long: `Show an instance's sizes and degrees, and how hard it is.

The verdict is for large planted instances with this rule and these degrees. The free dimensions and the cost of a
count are for this very instance, and show whether it is large enough to be hard. No key is read.`,
		Example: `  quietplant inspect hard.cnf
  quietplant inspect hard.occ --json`,
		Args: operands("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := readInstance(cmd, args[0])
			if err != nil {
				return err
			}
			result := newInspectResult(in)
			ctx, cancel := flags.context(cmd)
			defer cancel()
			if err := result.addCosts(ctx, in); err != nil && !errors.Is(err, context.DeadlineExceeded) {
				return err
			}
			if flags.json {
				return jsonOutput(cmd).Encode(result)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), result.text())
			return err
		},
	}
	flags.addJSON(cmd)
	flags.addTimeout(cmd, 10*time.Second, "stop computing the costs after this `duration`")
	return cmd
}

type inspectResult struct {
	Name          string          `json:"name"`
	Vector        string          `json:"vector"`
	N             int             `json:"n"`
	M             int             `json:"m"`
	Edges         int             `json:"edges"`
	MeanDegree    float64         `json:"mean_degree"`
	Histogram     []inspectDegree `json:"histogram"`
	Locked        bool            `json:"locked"`
	Connected     bool            `json:"connected"`
	Components    int             `json:"components"`
	Point         theory.Verdict  `json:"point"`
	FreeDimension int             `json:"free_dimension"`
	FreeComputed  bool            `json:"free_dimension_computed"`
	CountMethod   exact.Method    `json:"count_method,omitempty"`
	CountSeconds  phasesNumber    `json:"count_seconds"`

	rule csp.Rule
}

type inspectDegree struct {
	Degree    int `json:"degree"`
	Variables int `json:"variables"`
}

func newInspectResult(in *csp.Instance) inspectResult {
	rule, degrees := in.Rule(), theory.DegreesOf(in)
	r := inspectResult{
		Name: rule.String(), Vector: rule.Vector(), N: in.N(), M: in.M(), Edges: len(in.Legs()),
		MeanDegree: float64(len(in.Legs())) / float64(max(in.N(), 1)), Point: theory.Assess(rule, degrees), rule: rule,
	}
	for _, w := range degrees.Weights() {
		r.Histogram = append(r.Histogram, inspectDegree{w.Degree, int(math.Round(w.Share * float64(in.N())))})
	}
	r.Locked = rule.Locked() && r.Histogram[0].Degree >= 2
	_, r.Components = in.Components()
	r.Connected = r.Components <= 1
	return r
}

func (r *inspectResult) addCosts(ctx context.Context, in *csp.Instance) error {
	if r.FreeDimension, r.FreeComputed = exact.FreeDimension(ctx, in); !r.FreeComputed {
		r.FreeDimension = max(r.FreeDimension, int(r.Point.FreeShare*float64(r.N))) // this allows for unequal degrees
	}
	cost, err := exact.Estimate(ctx, in)
	if r.CountMethod, r.CountSeconds = cost.Method, phasesNumber(cost.Seconds); err != nil {
		r.CountMethod, r.CountSeconds = "", phasesNumber(math.NaN())
	}
	return err
}

func (r inspectResult) text() string {
	var text strings.Builder
	row := func(name, format string, values ...any) {
		fmt.Fprintf(&text, "  %-11s %s\n", name, fmt.Sprintf(format, values...))
	}
	text.WriteString("This instance:\n")
	row("rule", "%s (vector %s)", r.Name, r.Vector)
	row("size", "%d variables, %d constraints, %d edges", r.N, r.M, r.Edges)
	row("degrees", "mean %.5g", r.MeanDegree)
	most := slices.MaxFunc(r.Histogram, func(a, b inspectDegree) int { return a.Variables - b.Variables }).Variables
	for _, d := range r.Histogram {
		bar := strings.Repeat("#", int(math.Ceil(40*float64(d.Variables)/float64(max(most, 1)))))
		row("", "%4d: %*d %s", d.Degree, len(fmt.Sprint(most)), d.Variables, bar)
	}
	switch {
	case r.Locked:
		row("locked", "yes")
	case r.rule.Locked():
		row("locked", "no: some variables are in fewer than 2 constraints")
	default:
		row("locked", "no: the rule allows two sums in a row")
	}
	if r.Connected {
		row("connected", "yes")
	} else {
		row("connected", "no: %d parts, which can be solved one by one", r.Components)
	}
	switch {
	case r.rule.Modulus() == 1:
		row("free", "all %d dimensions, as the rule implies no linear equation", r.N)
	case r.FreeComputed:
		row("free", "%d of %d dimensions after Gaussian elimination (computed)", r.FreeDimension, r.N)
	default:
		row("free", "about %d of %d dimensions after Gaussian elimination (estimated)", r.FreeDimension, r.N)
	}
	switch seconds := float64(r.CountSeconds); {
	case math.IsNaN(seconds):
		row("count", "not estimated within --timeout")
	case math.IsInf(seconds, 1):
		row("count", "out of reach")
	default:
		row("count", "about %s on one core, by %s (estimated)", roughTime(seconds), r.CountMethod)
	}
	return text.String() + "Large planted instances with these degrees:\n" + phasesVerdictRows(r.Point)
}
