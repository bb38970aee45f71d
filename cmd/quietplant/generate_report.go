package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/internal/store"
	"github.com/quietplant/quietplant/theory"
)

// report says what was made. It has neither the seeds nor the solutions.
func (g *generateCommand) report(cmd *cobra.Command, made []generateMade) error {
	if g.quiet && !g.json {
		return nil
	}
	verdict := theory.Assess(g.spec.Rule, g.spec.Degrees)
	g.note(cmd, g.describeFiles(made))
	for _, line := range g.describeVerdict(verdict, made) {
		g.note(cmd, "  "+line)
	}
	if !g.json {
		return nil
	}
	result := struct {
		ensemble.Spec
		Verdict   *theory.Verdict `json:"verdict"` // of the planted ensemble only
		Instances []generateMade  `json:"instances"`
	}{g.spec, &verdict, made}
	if g.spec.Random {
		result.Verdict = nil
	}
	return jsonOutput(cmd).Encode(result)
}

func (g *generateCommand) describeFiles(made []generateMade) string {
	kind := "planted"
	if g.spec.Random {
		kind = "random"
	}
	what := fmt.Sprintf("%s %v, %s, %d variables", kind, g.spec.Rule, g.spec.Degrees.Describe(), g.spec.N)
	if folder := store.Folder(g.path); g.batch {
		return fmt.Sprintf("wrote %d to %s: %s\n  keys: %s (keep them private)",
			len(made), folder.Instances(), what, folder.Keys())
	}
	name := func(path string) string {
		if path == files.Standard {
			return "standard output"
		}
		return path
	}
	key := name(made[0].Key) + " (keep it private)"
	if made[0].Key == os.DevNull {
		key = "not kept"
	}
	return fmt.Sprintf("wrote %s: %s, %d constraints\n  key: %s", name(g.path), what, made[0].Constraints, key)
}

func (g *generateCommand) describeVerdict(verdict theory.Verdict, made []generateMade) []string {
	switch {
	case g.spec.Random && verdict.Entropy < 0:
		return []string{"nothing is planted; above l_s, large instances are expected to be unsatisfiable"}
	case g.spec.Random && verdict.Factorized && verdict.Entropy > 0 && verdict.Phase != theory.PhaseNotLocked:
		return []string{verdict.Hardness(), "nothing is planted; below l_s, large instances are expected to be satisfiable"}
	case g.spec.Random:
		return []string{"nothing is planted; the theory does not say whether there is a solution"}
	case !g.unique:
		return []string{verdict.Hardness(), "unchecked: " + verdict.Expectation()}
	}
	draws, line := 0, "certified unique: an exact count found only the planted solution"
	for _, instance := range made {
		draws += instance.Tries
	}
	if verdict.Symmetric {
		line += " and its complement"
	}
	if draws > len(made) {
		line += fmt.Sprintf(" (after %d draws)", draws)
	}
	return []string{verdict.Hardness(), line}
}
