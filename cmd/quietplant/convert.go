package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/files"
)

func init() { commands = append(commands, newConvert) }

type convertFlags struct {
	common
	format  formatFlags
	exclude string
}

func newConvert() *cobra.Command {
	var flags convertFlags
	cmd := &cobra.Command{
		Use:   "convert FILE OUT",
		Short: "Write an instance in another format, or its unsatisfiable twin",
		Long: `Convert reads an instance as .occ, or as a CNF, XOR-CNF, OPB or BQM that quietplant wrote.
The name of OUT chooses the format: .occ .cnf .xnf .opb .lp .smt2 .mzn .bqm.json or .coo,
followed by .gz, .xz or .zst to compress it. "-" is standard input or output.`,
		Example: `  quietplant convert hard.occ hard.opb
  quietplant convert hard.occ spins.bqm.json --ising
  quietplant convert hard.occ twin.cnf.xz --exclude hard.occ.key`,
		Args: operands("FILE", "OUT"),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], args[1]) },
	}
	flags.format.add(cmd)
	cmd.Flags().StringVar(&flags.exclude, "exclude", "",
		"forbid the solution in this `key`; the output then reveals it, and is as private as the key")
	flags.addForce(cmd)
	flags.addQuiet(cmd)
	flags.addThreads(cmd)
	return cmd
}

func (c *convertFlags) run(cmd *cobra.Command, source, target string) error {
	f, err := c.format.resolve(target)
	if err != nil {
		return err
	}
	if !files.IsStream(target) && (files.Same(target, source) || files.Same(target, c.exclude)) {
		return fmt.Errorf("%s is an input of this command; write to another file", target)
	}
	if err := files.CheckTarget(target, c.force); err != nil {
		return err
	}
	options := c.format.options
	options.Force, options.Threads = c.force, c.threads
	var key *ensemble.Key
	if cmd.Flags().Changed("exclude") {
		if key, err = convertKey(c.exclude); err != nil {
			return err
		}
		options.Exclude = key.Solution
	}
	if err := options.Validate(f); err != nil {
		return err
	}
	in, err := readInstance(cmd, source)
	if err != nil {
		return err
	}
	if key != nil {
		if err := convertFits(key, in); err != nil {
			return fmt.Errorf("%s is not the key of %s: %w", c.exclude, files.Name(source), err)
		}
	}
	progress := c.progress(cmd, "writing")
	options.Progress = progress.set
	err = format.WriteFile(cmd.Context(), target, in, f, options)
	if progress.close(); err != nil {
		return err
	}
	c.summarise(cmd, target, in, f, key)
	return nil
}

func convertKey(path string) (*ensemble.Key, error) {
	key, err := ensemble.ReadKey(path)
	if err == nil && key.Solution == nil {
		return nil, fmt.Errorf("%s is the key of a random instance, which has no planted solution to exclude", path)
	}
	return key, err
}

func convertFits(key *ensemble.Key, in *csp.Instance) error {
	if key.Rule != in.Rule() || key.N != in.N() {
		return fmt.Errorf("it is for %v with %d variables, not %v with %d", key.Rule, key.N, in.Rule(), in.N())
	}
	// The violation is not quoted, as it would put part of a secret in a log.
	if csp.Check(in, key.Solution) != nil {
		return errors.New("its solution does not solve the instance")
	}
	return nil
}

func (c *convertFlags) summarise(
	cmd *cobra.Command, target string, in *csp.Instance, f format.Format, key *ensemble.Key,
) {
	if c.quiet {
		return
	}
	if target == files.Standard {
		target = "standard output"
	}
	line := fmt.Sprintf("wrote %s: %v as %s, %d variables, %d constraints", target, in.Rule(), f, in.N(), in.M())
	if auxiliary := f.Variables(in) - in.N(); auxiliary > 0 {
		line += fmt.Sprintf(", %d auxiliary variables", auxiliary)
	}
	cmd.PrintErrln(line)
	switch f {
	case format.BQM:
		cmd.PrintErrln("a solution has energy 0")
	case format.COO:
		cmd.PrintErrf("a solution has energy %d\n", -format.Offset(in, c.format.options.Ising))
	}
	if key != nil {
		cmd.PrintErrln(convertVerdict(cmd.Context(), in, key, c.threads))
		cmd.PrintErrln("it reveals the planted solution: keep it as private as the key")
	}
}

// convertVerdict says what is known of a twin. A certificate holds only for the very instance that was counted: the
// same one with a constraint removed still fits the key.
func convertVerdict(ctx context.Context, in *csp.Instance, key *ensemble.Key, threads int) string {
	if key.Unique != ensemble.Certified {
		return "the twin may be satisfiable, as the key does not certify uniqueness; use generate --unique"
	}
	drawn, _, err := ensemble.Generate(ctx, key.Spec, key.Seed, threads)
	if err != nil || !slices.Equal(drawn.Legs(), in.Legs()) {
		return "the twin may be satisfiable, as the certified key does not draw exactly this instance"
	}
	return "the twin is unsatisfiable, as the key certifies that there is no other solution"
}
