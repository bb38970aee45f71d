package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/experiment"
)

// sweepSlurm holds the flags that send a sweep to a cluster.
type sweepSlurm struct {
	experiment.Slurm
	wanted, print bool
}

func (s *sweepSlurm) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&s.Shards, "slurm", 0,
		"submit the unfinished shards, of this `number`, as a job array; sbatch's options follow --")
	cmd.Flags().BoolVar(&s.print, "print", false, "with --slurm, print the job script and submit nothing")
}

// takeOptions keeps the arguments after "--" for sbatch, and returns the others.
func (s *sweepSlurm) takeOptions(cmd *cobra.Command, args []string, c *common, dir string) (_ []string, err error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, s.Sbatch = args[:dash], args[dash:]
	}
	if s.wanted = cmd.Flags().Changed("slurm"); !s.wanted {
		if s.print || len(s.Sbatch) > 0 {
			return nil, errors.New("--print and the options after -- need --slurm")
		}
		return args, nil
	}
	if err := s.Check(dir); err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("threads") {
		s.Sbatch = slices.Insert(s.Sbatch, 0, fmt.Sprintf("--cpus-per-task=%d", c.threads))
	}
	if _, err := exec.LookPath("sbatch"); err != nil && !s.print {
		return nil, fmt.Errorf("%w; run this on the cluster, or add --print to see the job script", err)
	}
	s.Program, err = os.Executable()
	return args, err
}

func (s *sweepSlurm) run(cmd *cobra.Command, c *common, sweep *experiment.Sweep, dir string) error {
	finished := "every shard is finished; for the results, run 'quietplant report' on " + dir
	if s.print {
		script, err := sweep.Script(s.Slurm)
		if err != nil {
			return err
		}
		if script == "" {
			c.note(cmd, finished)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), script)
		return err
	}
	jobs, err := sweep.Submit(cmd.Context(), s.Slurm)
	if err != nil {
		return err
	}
	if len(jobs.Queued) > 0 {
		c.note(cmd, fmt.Sprintf("%d of %d shards are still waiting or running, and are left alone",
			len(jobs.Queued), s.Shards))
	}
	if jobs.ArrayJob == "" {
		if len(jobs.Queued) == 0 {
			c.note(cmd, finished)
		}
		return nil
	}
	c.note(cmd, fmt.Sprintf("submitted %d of %d shards as job %s, and the report as job %s; the logs go to %s",
		len(jobs.Submitted), s.Shards, jobs.ArrayJob, jobs.ReportJob, filepath.Join(dir, "slurm")))
	_, err = fmt.Fprintln(cmd.OutOrStdout(), jobs.ArrayJob, jobs.ReportJob)
	return err
}
