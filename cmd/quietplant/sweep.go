package main

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/theory"
)

func init() { commands = append(commands, newSweep) }

// sweepBallast is the bytes that each thread may allocate between two collections, at least.
const sweepBallast = 12 << 20

const sweepPatience = 30 * time.Second

type sweepCommand struct {
	common
	grid           sweepGrid
	measure        sweepMeasure
	slurm          sweepSlurm
	dir, seed      string
	trials         int
	random, resume bool
	shard          experiment.Shard
}

func newSweep() *cobra.Command {
	var c sweepCommand
	cmd := &cobra.Command{
		Use:   "sweep PROBLEM --measure M -n SIZES [GRAPH] --trials T -o DIR [-- SBATCH OPTIONS]",
		Short: "Run many trials over a grid of sizes and degrees",
		Long: `Run many trials of one measure over a grid of sizes and degrees, on all cores or on a Slurm cluster.

Results go to a journal in DIR. After any interruption the same command resumes, and more --trials extend the sweep.
'quietplant report DIR' then writes the table and the plots.

A list holds numbers and ranges with their ends: 50,100 or 3.2:3.7:0.05, or 100:6400:x2 to multiply.
For --measure reconstruct, the sizes are the depths of the tree.`,
		Example: `  quietplant sweep 2-in-4 --measure count -n 50,100 --poisson 2.6:3.6:0.1 --trials 200 -o unique
  quietplant sweep 2-in-4 --measure bp -n 2000 --poisson 3.2:3.7:0.05 --trials 100 -o spinodal
  quietplant sweep 2-in-4 --measure solver -n 120:200:20 --solver 'cadical -q {}' --solver 'clasp {opb}' -o race
  quietplant sweep 2-in-4 --measure solve -n 100:260:20 --trials 500 -o cost --slurm 50 -- --time=2:00:00`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.grid.add(cmd)
	flags.IntVar(&c.trials, "trials", 100, "the `number` of trials at each point")
	flags.BoolVar(&c.random, "random", false, "plant no solution")
	flags.StringVarP(&c.dir, "output", "o", "", "the sweep's `folder`")
	flags.StringVar(&c.seed, "seed", "", "any `text`; a short one can be guessed (default fresh, kept in the folder)")
	flags.BoolVar(&c.resume, "resume", false, "take the problem, the grid and the measure from the folder")
	c.addTimeout(cmd, 0, "the `duration` after which one trial counts as out of budget")
	c.addThreads(cmd)
	c.addQuiet(cmd)
	flags.Func("shard", "run only part `I/S`, with I from 0 to S-1", func(text string) (err error) {
		c.shard, err = experiment.ParseShard(text)
		return err
	})
	c.slurm.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("shard", "slurm")
	c.measure.add(cmd)
	return cmd
}

func (c *sweepCommand) run(cmd *cobra.Command, args []string) error {
	if c.dir == "" {
		return fmt.Errorf("give the sweep's folder with -o; for example:\n%s", cmd.Example)
	}
	args, err := c.slurm.takeOptions(cmd, args, &c.common, c.dir)
	if err != nil {
		return err
	}
	open := c.create
	if c.resume {
		open = c.reopen
	}
	sweep, err := open(cmd, args)
	if err != nil {
		return err
	}
	if c.slurm.wanted {
		return c.slurm.run(cmd, &c.common, sweep, c.dir)
	}
	return c.runHere(cmd, sweep)
}

func (c *sweepCommand) create(cmd *cobra.Command, args []string) (*experiment.Sweep, error) {
	if err := operands("PROBLEM")(cmd, args); err != nil {
		return nil, err
	}
	rule, err := csp.ParseRule(args[0])
	if err != nil {
		return nil, err
	}
	measure, err := c.measure.measure()
	switch {
	case err != nil:
		return nil, err
	case c.grid.sizes == nil:
		return nil, errors.New("give the sizes with -n, such as -n 50,100")
	case c.seed == "" && cmd.Flags().Changed("seed"):
		return nil, errors.New("the seed is empty; leave out --seed for a fresh one")
	case c.grid.degrees == nil:
		degrees, err := new(graphFlags).degrees(rule)
		if err != nil {
			return nil, err
		}
		c.grid.degrees = []theory.Degrees{degrees}
	}
	sweep, err := experiment.Create(c.dir, experiment.Spec{
		Rule: rule, Sizes: c.grid.sizes, Degrees: c.grid.degrees, Random: c.random,
		Measure: measure, Trials: c.trials, Timeout: c.timeout, Seed: c.seed,
	})
	if errors.Is(err, experiment.ErrOtherSweep) {
		return nil, fmt.Errorf("%w\nchoose another folder, or continue this one with --resume", err)
	}
	if err != nil {
		return nil, err
	}
	c.noteMovedSizes(cmd, sweep.Points())
	return sweep, nil
}

func (c *sweepCommand) noteMovedSizes(cmd *cobra.Command, points []experiment.Point) {
	const most = 3
	moved := 0
	for _, p := range points {
		for _, size := range p.Asked {
			if size == p.N {
				continue
			}
			if moved++; moved <= most {
				c.note(cmd, fmt.Sprintf("N = %d is impossible with %s, and moves to %d", size, p.Degrees.Describe(), p.N))
			}
		}
	}
	if moved > most {
		c.note(cmd, fmt.Sprintf("%d more sizes move likewise; the report gives each true N", moved-most))
	}
}

func (c *sweepCommand) reopen(cmd *cobra.Command, args []string) (*experiment.Sweep, error) {
	const advice = "--resume takes the parameters from the folder, so leave out"
	if len(args) > 0 {
		return nil, fmt.Errorf("%s %q", advice, args[0])
	}
	fixed := []string{"measure", "sizes", "degree", "poisson", "degrees", "random", "seed", "timeout"}
	for _, name := range slices.AppendSeq(fixed, maps.Keys(c.measure.flags)) {
		if cmd.Flags().Changed(name) {
			return nil, fmt.Errorf("%s --%s", advice, name)
		}
	}
	sweep, err := experiment.Open(c.dir)
	if err != nil || !cmd.Flags().Changed("trials") {
		return sweep, err
	}
	return sweep, sweep.SetTrials(c.trials)
}

func (c *sweepCommand) runHere(cmd *cobra.Command, sweep *experiment.Sweep) error {
	// Short trials keep so little alive that the collector would run all the time. Untouched pages cost no memory.
	ballast := make([]byte, min(c.threads, 64)*sweepBallast)
	defer runtime.KeepAlive(ballast)
	bar := c.progress(cmd, "sweep")
	silence := time.AfterFunc(sweepPatience, func() {
		if sweep.Spec().Timeout == 0 {
			c.note(cmd, "no trial has ended yet; if these sizes are out of reach, --timeout gives each trial a budget")
		}
	})
	defer silence.Stop()
	before, done, total := -1, 0, 0
	err := sweep.Run(cmd.Context(), experiment.Options{Threads: c.threads, Shard: c.shard, Progress: func(d, t int) {
		if done, total = d, t; before < 0 {
			before = d
		} else {
			silence.Stop()
		}
		bar.count(d, t)
	}})
	bar.close()
	switch {
	case err != nil && cmd.Context().Err() != nil:
		return unfinished(fmt.Errorf("interrupted with %d of %d trials done; the same command resumes", done, total))
	case errors.Is(err, experiment.ErrBusy):
		return unfinished(err)
	case err != nil && before >= 0:
		return unfinished(fmt.Errorf("%w\nthe results so far are kept, and the same command resumes", err))
	case err != nil:
		return err
	}
	line := fmt.Sprintf("%d trials done", total)
	if c.shard.Count > 0 {
		line = fmt.Sprintf("shard %v: %s", c.shard, line)
	}
	if before > 0 {
		line += fmt.Sprintf(", %d of them earlier", before)
	}
	c.note(cmd, fmt.Sprintf("%s; for the results, run 'quietplant report' on %s", line, c.dir))
	return nil
}
