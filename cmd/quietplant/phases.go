package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

func init() { commands = append(commands, newPhases) }

func newPhases() *cobra.Command {
	var flags common
	var graph graphFlags
	var plot string
	cmd := &cobra.Command{
		Use:   "phases PROBLEM",
		Short: "Show at which degrees a problem is hard",
		Long: `Show at which degrees a problem is hard, and with a graph flag, the verdict for those degrees.

PROBLEM is a rule such as 2-in-4, 2-or-4-in-6, odd-in-4 or 00100. A variable's degree is the number of constraints
that it is in. The results are predictions for large planted instances, not proofs about one instance.`,
		Example: `  quietplant phases 2-in-4
  quietplant phases 3-in-6 --poisson 4.5 --json
  quietplant phases 0010100 --plot phases.pdf`,
		Args: operands("PROBLEM"),
		RunE: func(cmd *cobra.Command, args []string) error {
			rule, err := csp.ParseRule(args[0])
			if err != nil {
				return err
			}
			result := newPhasesResult(rule)
			if graph.given {
				result.Point = &phasesPoint{graph.chosen, theory.Assess(rule, graph.chosen)}
			}
			if plot != "" {
				if err := result.plot(plot, flags.force); err != nil {
					return err
				}
			}
			if flags.json {
				return jsonOutput(cmd).Encode(result)
			}
			return phasesPrint(cmd, result.text())
		},
	}
	graph.add(cmd)
	flags.addJSON(cmd)
	flags.addForce(cmd)
	cmd.Flags().StringVar(&plot, "plot", "", "draw entropy against degree in this `file` (.png, .svg or .pdf)")
	return cmd
}

// phasesPrint prints text whose tabs separate columns.
func phasesPrint(cmd *cobra.Command, text string) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 3, ' ', 0)
	if _, err := table.Write([]byte(text)); err != nil {
		return err
	}
	return table.Flush()
}

func (r phasesResult) text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (vector %s): each constraint holds %d variables, of which %s must be true.\n",
		r.Name, r.Vector, r.K, strings.ReplaceAll(strings.Trim(fmt.Sprint(r.rule.Sums()), "[]"), " ", " or "))
	if r.Locked {
		text.WriteString(r.table())
	} else {
		text.WriteString("It allows two sums in a row, so it is not locked, and the theory's thresholds do not apply.\n")
	}
	if r.DefaultDegree != nil {
		fmt.Fprintf(&text, "\nThe smallest regular degree that is hard with a single solution is %d.\n", *r.DefaultDegree)
	} else if r.Locked {
		fmt.Fprintf(&text, "\n%s.\n", phasesWrap(r.noDefault.Error(), ""))
	}
	if r.Point != nil {
		fmt.Fprintf(&text, "\nAt %s:\n%s", r.Point.Degrees.Describe(), phasesVerdictRows(r.Point.Verdict))
		fmt.Fprintf(&text, "  entropy     %.5f a variable (random instances have no solution below 0)\n", r.Point.Entropy)
		fmt.Fprintf(&text, "  occupied    %.5f of the variables are true\n", r.Point.Occupied)
		fmt.Fprintf(&text, "  lambda      %.5f, the correlation of two variables in a constraint\n", r.Point.Lambda)
	}
	return text.String()
}

func phasesVerdictRows(v theory.Verdict) string {
	indent := strings.Repeat(" ", 14)
	return fmt.Sprintf("  verdict     %s\n  solutions   %s\n",
		phasesWrap(v.Hardness(), indent), phasesWrap(v.Expectation(), indent))
}

// phasesWrap breaks text into lines, and indents all but the first.
func phasesWrap(text, indent string) string {
	const width = 100
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(indent)+len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n"+indent)
}

func (r phasesResult) table() string {
	regular, poisson := r.diagram.Regular, r.diagram.Poisson
	var text strings.Builder
	if field := theory.Field(r.rule); field != "" {
		fmt.Fprintf(&text, "It is locked, and each constraint is a linear equation %s.\n", field)
	} else {
		text.WriteString("It is locked, and implies no linear equation.\n")
	}
	text.WriteString("\nAs the degree (constraints per variable) grows\tregular degree\tPoisson mean\n")
	threshold := func(name, first string, mean float64) {
		cell := phasesMean(mean)
		if !math.IsNaN(mean) && !math.IsInf(mean, 0) {
			cell += " (c = " + phasesMean(theory.PoissonParameter(mean)) + ")"
		}
		fmt.Fprintf(&text, "  %s\t%s\t%s\n", name, first, cell)
	}
	threshold("l_d: solutions become isolated", "3", poisson.Dynamic)
	threshold("l_s: random instances become unsatisfiable", phasesDegree(regular.Satisfiable), poisson.Satisfiable)
	threshold("l_l: belief propagation finds the planted solution", phasesDegree(regular.Spinodal), poisson.Spinodal)
	if regular.BalanceLost < math.Inf(1) || poisson.BalanceLost < math.Inf(1) {
		threshold("true and false cease to be equally common", phasesDegree(regular.BalanceLost), poisson.BalanceLost)
	}
	text.WriteString("Hard window\t\t\n")
	window := func(name string, regular, poisson theory.Window) {
		fmt.Fprintf(&text, "  %s\t%s\t%s\n", name, phasesRegularWindow(regular), phasesPoissonWindow(poisson))
	}
	window("by the paper's theory", regular.Paper, poisson.Paper)
	window("after linear algebra", regular.Hard, poisson.Hard)
	window("after linear algebra, and above l_s", regular.Single, poisson.Single)
	if strings.Contains(text.String(), "*") {
		text.WriteString("\n* exactly on the threshold\n")
	}
	if poisson.BalanceLost != math.Inf(1) {
		text.WriteString("\nOn Poisson graphs planting is quiet only while true and false are equally common.\n")
	}
	return text.String()
}

// phasesDegree words the first regular degree at or above a threshold.
func phasesDegree(threshold float64) string {
	degree, exact := theory.FirstDegree(threshold)
	if exact {
		return phasesFormat(degree, 0) + "*"
	}
	return phasesFormat(degree, 0)
}

func phasesMean(mean float64) string { return phasesFormat(mean, 3) }

func phasesFormat(x float64, decimals int) string {
	switch {
	case math.IsNaN(x):
		return "-"
	case math.IsInf(x, 1):
		return "never"
	case x >= 1e6:
		return strconv.FormatFloat(x, 'e', 1, 64)
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func phasesRegularWindow(w theory.Window) string { return phasesWindowText(w, 0) }
func phasesPoissonWindow(w theory.Window) string { return phasesWindowText(w, 3) }

func phasesWindowText(w theory.Window, decimals int) string {
	switch from := phasesFormat(w.From, decimals); {
	case w.Empty():
		return "none"
	case w.From == w.To:
		return from
	case math.IsInf(w.To, 1):
		return "from " + from
	default:
		return from + " to " + phasesFormat(w.To, decimals)
	}
}
