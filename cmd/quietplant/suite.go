package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/suite"
)

func init() { commands = append(commands, newSuite) }

type suiteCommand struct {
	common
	graph   graphFlags
	formats formatFlags
	spec    suite.Spec
	options suite.Options
	dir     string
}

func newSuite() *cobra.Command {
	var c suiteCommand
	cmd := &cobra.Command{
		Use:   "suite PROBLEM [GRAPH] --solver COMMAND --target TIME --count C -o DIR",
		Short: "Make a benchmark set that takes your solver a given time",
		Long: `Make a benchmark set that takes your solver a given time.

It finds the size at which the solver's median time meets the target, then draws, certifies and times the instances.
DIR gets instances/, manifest.json and description.txt, which can be published, and keys/, which is private.
After any interruption the same command resumes.

The command gets no shell. In it, {} is the instance, or {opb} and the like the instance in that format, and {out} is
a file for a solver that writes its answer to one. Every answer is verified.`,
		Example: `  quietplant suite 2-in-4 --solver 'cadical -q {}' --target 60s --count 20 -o bench
  quietplant suite 3-in-6 --solver 'minisat {} {out}' --target 1s..10m -o ladder
  quietplant suite 2-in-4 --solver 'clasp {}' --format opb -n 200 -o fixed`,
		Args: operands("PROBLEM"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.spec.Solver, "solver", "", "the solver's `command` (default our own search)")
	flags.Func("target", "the median `time` to aim at, or a ladder such as 1s..10m (default 30s)",
		func(text string) error { return c.spec.Target.UnmarshalText([]byte(text)) })
	flags.IntVar(&c.spec.Count, "count", 20, "the `number` of instances")
	flags.StringVarP(&c.dir, "output", "o", "", "the suite's `folder`")
	addVariables(cmd, &c.spec.N, "use this `number` of variables, and skip calibration")
	c.graph.add(cmd)
	c.formats.add(cmd)
	flags.Lookup("format").Usage, _, _ = strings.Cut(flags.Lookup("format").Usage, " (default")
	flags.Lookup("format").Usage += " (default cnf)"
	flags.BoolVar(&c.spec.Competition, "competition", false, "write the SAT Competition's HASH-NAME.cnf.xz")
	c.addTimeout(cmd, 0, "stop each run of the solver after this `duration` (default ten times the target)")
	flags.DurationVar(&c.options.CertifyTimeout, "certify-timeout", 0,
		"leave an instance uncertified after this `duration` (default five times the target, at least 1m)")
	flags.IntVar(&c.options.Jobs, "jobs", 1, "work on this `number` of instances at once, which may disturb the times")
	flags.StringVar(&c.spec.Seed, "seed", "", "any `text` (default a fresh one; a short one can be guessed)")
	c.addThreads(cmd)
	c.addJSON(cmd)
	c.addQuiet(cmd)
	return cmd
}

func (c *suiteCommand) complete(cmd *cobra.Command, problem string) (err error) {
	switch changed := cmd.Flags().Changed; {
	case c.dir == "":
		return fmt.Errorf("give the suite's folder with -o; for example:\n%s", cmd.Example)
	case changed("solver") && strings.TrimSpace(c.spec.Solver) == "":
		return errors.New("the solver is empty; leave out --solver for our own search")
	case changed("seed") && c.spec.Seed == "":
		return errors.New("the seed is empty; leave out --seed for a fresh one")
	case c.options.Jobs < 1 || c.options.Jobs > maxThreads || c.options.CertifyTimeout < 0:
		return fmt.Errorf("--jobs must be from 1 to %d, and --certify-timeout cannot be negative", maxThreads)
	}
	if c.spec.Rule, err = csp.ParseRule(problem); err != nil {
		return err
	}
	c.spec.Timeout, c.spec.Format, c.options.Threads = c.timeout, c.formats.chosen, c.threads
	c.spec.Ising, c.spec.CompetitionHeader = c.formats.options.Ising, c.formats.options.CompetitionHeader
	c.spec.Degrees, err = c.graph.degrees(c.spec.Rule)
	return err
}

func (c *suiteCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.complete(cmd, args[0]); err != nil {
		return err
	}
	bar := c.progress(cmd, "calibrating")
	c.options.Calibrating = func(share float64) {
		if bar.set(share); share == 1 {
			bar.close()
		}
	}
	c.options.Finished = func(entry suite.Entry, done, total int) {
		c.note(cmd, fmt.Sprintf("%d/%d %s: %v", done, total, entry.File, entry.Timing))
	}
	manifest, err := suite.Run(cmd.Context(), c.dir, c.spec, c.options)
	bar.close()
	switch {
	case err != nil && cmd.Context().Err() != nil:
		return unfinished(errors.New("interrupted; the same command resumes"))
	case errors.Is(err, suite.ErrSolver) || errors.Is(err, suite.ErrBusy):
		return unfinished(err)
	case errors.Is(err, suite.ErrOtherSuite):
		return fmt.Errorf("%w; choose another folder", err)
	case err != nil:
		return err
	}
	return c.report(cmd, manifest)
}

func (c *suiteCommand) report(cmd *cobra.Command, manifest *suite.Manifest) (err error) {
	if c.json {
		err = jsonOutput(cmd).Encode(manifest)
	} else {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%d instances with N = %s are in %s\n%s\n", len(manifest.Instances),
			manifest.Span(func(e suite.Entry) int { return e.N }), filepath.Join(c.dir, "instances"), manifest.Timings())
	}
	c.note(cmd, "publish instances/, manifest.json and description.txt; keep keys/ and journal/ private")
	// These change what may be claimed of the suite, so --quiet does not hide them.
	for _, line := range manifest.Caveats() {
		cmd.PrintErrln("warning:", line)
	}
	if failures := manifest.Failures(); err == nil && len(failures) > 0 {
		return unfinished(fmt.Errorf("the solver failed in %d runs, whose output is in %s:\n%s",
			len(failures), filepath.Join(c.dir, "keys", "failures"), strings.Join(failures, "\n")))
	}
	return err
}
