package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/experiment/paper"
)

func init() { commands = append(commands, newReproduce) }

type reproduceFlags struct {
	common
	dir     string
	full    bool
	options paper.Options
}

func newReproduce() *cobra.Command {
	var flags reproduceFlags
	cmd := &cobra.Command{
		Use:   "reproduce [table1..table4|fig2..fig5|all]... -o DIR",
		Short: "Recompute the paper's tables and figures",
		Long: `Recompute the tables and figures of Zdeborová and Krzakala, "Quiet Planting in the Locked CSPs".
With no argument, recompute all.

Tables are printed, and saved in DIR as .md and .csv. Figures are saved as .png, .svg, .pdf and .csv. These replace
those of an earlier run. The measurements stay in DIR/sweeps, so an interrupted run resumes, and --full extends one.`,
		Example: `  quietplant reproduce all -o paper
  quietplant reproduce fig4 fig5 --full -o paper`,
		RunE: flags.run,
	}
	cmd.Flags().StringVarP(&flags.dir, "output", "o", "", "write into this `folder`")
	cmd.Flags().BoolVar(&flags.full, "full", false, fmt.Sprintf("use the paper's %d instances a point", paper.FullTrials))
	cmd.Flags().IntVar(&flags.options.Trials, "trials", paper.DefaultTrials, "use this `number` of instances a point")
	cmd.Flags().StringVar(&flags.options.Seed, "seed", "", "draw other instances from this `text` (default a fixed one)")
	cmd.MarkFlagsMutuallyExclusive("full", "trials")
	flags.addThreads(cmd)
	flags.addQuiet(cmd)
	return cmd
}

func (f *reproduceFlags) run(cmd *cobra.Command, names []string) error {
	if len(names) == 0 {
		names = []string{"all"}
	}
	var items []paper.Item
	for _, name := range names {
		named, err := paper.ParseItems(name)
		if err != nil {
			return err
		}
		items = append(items, named...)
	}
	switch {
	case f.dir == "" || f.dir == "-":
		return errors.New("reproduce needs a folder for its results, such as -o paper")
	case f.options.Trials < 1:
		return fmt.Errorf("--trials is %d, and must be at least 1", f.options.Trials)
	case f.full:
		f.options.Trials = paper.FullTrials
	}
	for _, item := range items {
		if err := f.reproduce(cmd, item); err != nil {
			return fmt.Errorf("%s: %w", item, err)
		}
	}
	return nil
}

func (f *reproduceFlags) reproduce(cmd *cobra.Command, item paper.Item) error {
	options, progress := f.options, f.progress(cmd, string(item))
	options.Threads = f.threads
	options.Progress = func(sweep string, done, total int) {
		if sweep != progress.label {
			progress.close()
			progress = f.progress(cmd, sweep)
		}
		progress.count(done, total)
	}
	result, err := paper.Reproduce(cmd.Context(), f.dir, item, options)
	if progress.close(); err != nil {
		return err
	}
	for _, caveat := range result.Caveats {
		f.note(cmd, fmt.Sprintf("%s: %s", item, caveat))
	}
	f.note(cmd, "wrote "+strings.Join(result.Paths, ", "))
	if result.Text != "" {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Text)
	}
	return err
}
