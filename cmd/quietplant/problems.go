package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

func init() { commands = append(commands, newProblems) }

// problemsMaxK gives a list of some 23,000 rules.
const problemsMaxK = 20

type problemsFlags struct {
	common
	maxK                                int
	balanced, hard, noShortcut, trivial bool
}

func newProblems() *cobra.Command {
	var flags problemsFlags
	cmd := &cobra.Command{
		Use:   "problems",
		Short: "List the locked rules with their thresholds",
		Long: `List the locked rules with their thresholds. The filters combine.

Of two rules that differ only by exchanging true and false, one is listed. "quietplant phases RULE" tells more.`,
		Example: `  quietplant problems
  quietplant problems --balanced --hard
  quietplant problems --no-shortcut --max-k 10`,
		Args: operands(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.maxK < 2 || flags.maxK > problemsMaxK {
				return fmt.Errorf("--max-k is %d, and must be from 2 to %d; phases takes any one rule up to K = %d",
					flags.maxK, problemsMaxK, csp.MaxK)
			}
			progress := flags.progress(cmd, "rules")
			results, err := flags.list(cmd.Context(), progress)
			progress.close()
			if err != nil {
				return err
			}
			if flags.json {
				return jsonOutput(cmd).Encode(results)
			}
			if err := phasesPrint(cmd, problemsTable(results)); err != nil {
				return err
			}
			flags.note(cmd, fmt.Sprintf("\nRules listed: %d.\n%s", len(results), problemsLegend))
			return nil
		},
	}
	cmd.Flags().IntVarP(&flags.maxK, "max-k", "k", 8, "list rules on up to `K` variables")
	cmd.Flags().BoolVar(&flags.balanced, "balanced", false, "only rules that are balanced, and so suit irregular graphs")
	cmd.Flags().BoolVar(&flags.hard, "hard", false, "only rules with a hard window after linear algebra")
	cmd.Flags().BoolVar(&flags.noShortcut, "no-shortcut", false, "only rules that imply no linear equation")
	cmd.Flags().BoolVar(&flags.trivial, "trivial", false, "also list rules that all false or all true solves")
	flags.addJSON(cmd)
	flags.addQuiet(cmd)
	flags.addThreads(cmd)
	return cmd
}

func (f problemsFlags) list(ctx context.Context, progress *progress) ([]phasesResult, error) {
	var rules []csp.Rule
	for k := 2; k <= f.maxK; k++ {
		rules = slices.AppendSeq(rules, theory.LockedRules(k))
	}
	rules = slices.DeleteFunc(rules, func(rule csp.Rule) bool {
		return rule.Trivial() && (!f.trivial || f.noShortcut) || f.noShortcut && rule.Modulus() != 1
	})
	results := make([]phasesResult, len(rules))
	var group errgroup.Group
	group.SetLimit(f.threads)
	for i, rule := range rules {
		progress.count(i, len(rules))
		group.Go(func() error {
			if ctx.Err() == nil {
				results[i] = newPhasesResult(rule)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(results, func(r phasesResult) bool {
		return f.balanced && !r.Balanced || f.hard && r.Regular.Hard == nil && r.Poisson.Hard == nil
	}), err
}

const problemsLegend = `L_s, L_l: the first regular degrees at which random instances are unsatisfiable, and at
  which belief propagation finds the planted solution (* exactly on the threshold).
l_d, l_s, l_l: the thresholds of Poisson graphs, as mean degrees.
hard: the regular degrees that are hard after linear algebra. default: the first of them with a single solution.
search: at the default degree, Gaussian elimination with guessing needs about 2^(search N) tries; larger is safer.`

func problemsTable(results []phasesResult) string {
	var text strings.Builder
	text.WriteString("rule\tvector\tlinear\tL_s\tL_l\thard\tdefault\tsearch\tl_d\tl_s\tl_l\n")
	for _, r := range results {
		regular, poisson := r.diagram.Regular, r.diagram.Poisson
		degree, search := "-", "-"
		if r.DefaultDegree != nil {
			degree = strconv.Itoa(*r.DefaultDegree)
			search = fmt.Sprintf("%.2g", theory.Assess(r.rule, phasesRegularDegrees(*r.DefaultDegree)).SearchShare)
		}
		linear := map[int]string{0: "integers", 1: "no"}[r.Modulus]
		if linear == "" {
			linear = fmt.Sprint("mod ", r.Modulus)
		}
		text.WriteString(strings.Join([]string{
			r.Name, r.Vector, linear, phasesDegree(regular.Satisfiable), phasesDegree(regular.Spinodal),
			phasesRegularWindow(regular.Hard), degree, search,
			phasesMean(poisson.Dynamic), phasesMean(poisson.Satisfiable), phasesMean(poisson.Spinodal),
		}, "\t") + "\n")
	}
	return text.String()
}
