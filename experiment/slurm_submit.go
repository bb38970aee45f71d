package experiment

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/quietplant/quietplant/internal/files"
)

// Submission is what [Sweep.Submit] did.
type Submission struct {
	Submitted []int  // the shards in the new array
	Queued    []int  // unfinished shards that were left alone, as an earlier array still has them waiting or running
	ArrayJob  string // Slurm's job numbers, empty if there was nothing to submit
	ReportJob string
}

// Submit hands the unfinished shards to sbatch, and the report as a job that follows them however they end.
// The journal decides what is unfinished, as Slurm soon forgets its jobs.
func (s *Sweep) Submit(ctx context.Context, slurm Slurm) (Submission, error) {
	var done Submission
	unfinished, err := s.Unfinished(slurm.Shards)
	if err != nil || len(unfinished) == 0 {
		return done, err
	}
	j, err := s.jobs(slurm)
	if err != nil {
		return done, err
	}
	script := filepath.Join(j.logs, fmt.Sprintf("shards-%d.sh", j.Shards))
	active := activeTasks(ctx, script)
	var after []string
	for _, shard := range unfinished {
		if job, ok := active[shard]; ok {
			done.Queued, after = append(done.Queued, shard), append(after, job)
		} else {
			done.Submitted = append(done.Submitted, shard)
		}
	}
	if len(done.Submitted) == 0 {
		return done, nil
	}
	if done.ArrayJob, err = j.submit(ctx, script, j.array(done.Submitted)); err != nil {
		return done, err
	}
	slices.Sort(after)
	dependency := "--dependency=afterany:" + strings.Join(append(slices.Compact(after), done.ArrayJob), ":")
	if done.ReportJob, err = j.submit(ctx, filepath.Join(j.logs, "report.sh"), j.report(), dependency); err != nil {
		return done, fmt.Errorf("the shards are job %s, but their report was not submitted: %w", done.ArrayJob, err)
	}
	return done, nil
}

// submit repeats the user's options on the command line, as only there do they override SBATCH_* variables.
func (j jobs) submit(ctx context.Context, path, script string, options ...string) (job string, err error) {
	err = files.Write(path, files.Options{Force: true}, func(w io.Writer) error {
		_, err := io.WriteString(w, script)
		return err
	})
	if err != nil {
		return "", err
	}
	arguments := slices.Concat(j.Sbatch, options, []string{"--parsable", path})
	output, err := exec.CommandContext(ctx, "sbatch", arguments...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		message := strings.TrimSpace(string(exit.Stderr))
		if strings.Contains(message, "Invalid job array specification") {
			message += "\nthe cluster's MaxArraySize must be at least the number of shards: use fewer, with more CPUs each"
		}
		return "", fmt.Errorf("sbatch refused %s (%w):\n%s", path, err, message)
	}
	if err != nil {
		return "", err
	}
	// A site's wrapper may print lines of its own. Ours is "JOB" or "JOB;CLUSTER".
	for _, line := range slices.Backward(strings.Split(string(output), "\n")) {
		job, _, _ = strings.Cut(strings.TrimSpace(line), ";")
		if _, err := strconv.ParseUint(job, 10, 64); err == nil {
			return job, nil
		}
	}
	return "", fmt.Errorf("sbatch gave no job number, only %.200q", output)
}

// activeTasks gives the array job of each task that Slurm still holds for the script. If squeue fails there are
// none, as a shard that is submitted twice does no harm.
func activeTasks(ctx context.Context, script string) map[int]string {
	if _, err := os.Stat(script); err != nil {
		return nil
	}
	output, _ := exec.CommandContext(ctx, "squeue", "--noheader", "--array",
		"--states=PENDING,CONFIGURING,RUNNING,SUSPENDED", "--format=%K %F %o").Output()
	active := map[int]string{}
	for line := range strings.Lines(string(output)) {
		if ids, ours := strings.CutSuffix(line, " "+script+"\n"); ours {
			task, job, _ := strings.Cut(ids, " ")
			if shard, err := strconv.Atoi(task); err == nil {
				active[shard] = job
			}
		}
	}
	return active
}
