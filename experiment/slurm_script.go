package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Slurm says how a sweep runs as a job array.
type Slurm struct {
	Shards  int      // how many tasks share the trials
	Program string   // the path of the quietplant command on the compute nodes
	Sbatch  []string // further arguments of sbatch, such as "--time=2:00:00"; the report's job gets them too
}

// Script returns the job script of an array over the unfinished shards, or "" if there are none.
// It creates the folder for the logs, without which Slurm would fail each task and leave no trace.
func (s *Sweep) Script(slurm Slurm) (string, error) {
	shards, err := s.Unfinished(slurm.Shards)
	if err != nil || len(shards) == 0 {
		return "", err
	}
	jobs, err := s.jobs(slurm)
	if err != nil {
		return "", err
	}
	return jobs.array(shards), nil
}

// jobs writes the scripts of one sweep. They name only its folder, which holds the parameters and the seed.
type jobs struct {
	Slurm
	dir, logs string // absolute
	trials    int
}

func (s *Sweep) jobs(slurm Slurm) (jobs, error) {
	dir, err := filepath.Abs(s.dir)
	if err := errors.Join(err, slurm.Check(s.dir)); err != nil {
		return jobs{}, err
	}
	j := jobs{slurm, dir, filepath.Join(dir, "slurm"), s.spec.Trials}
	return j, os.MkdirAll(j.logs, 0o777)
}

// Check refuses what could not be submitted for a sweep in that folder.
func (slurm Slurm) Check(dir string) error {
	dir, err := filepath.Abs(dir)
	if err := cmp.Or(err, Shard{0, slurm.Shards}.check()); err != nil {
		return err
	}
	if strings.ContainsAny(dir, "\\\r\n") {
		return fmt.Errorf("%q: Slurm cannot write logs under a path with a backslash or a line break", dir)
	}
	for i, argument := range slurm.Sbatch {
		name, _, _ := strings.Cut(argument, "=")
		switch {
		case strings.ContainsAny(argument, "\r\n"):
			return fmt.Errorf("sbatch option %q has a line break", argument)
		case i == 0 && !strings.HasPrefix(argument, "-"):
			return fmt.Errorf("%q is not an sbatch option", argument)
		case name == "--array", name == "--wrap", strings.HasPrefix(name, "-a"):
			return fmt.Errorf("sbatch option %s would replace the sweep's own job array", name)
		}
	}
	return nil
}

func (j jobs) array(shards []int) string {
	// The number of shards is written out, as SLURM_ARRAY_TASK_COUNT counts only those that were submitted.
	// With exec, Slurm's signals reach the program itself.
	return j.header("quietplant", "shard-%a.log", "--array="+ranges(shards)) + fmt.Sprintf(
		`exec %s sweep --resume -o %s --trials %d \
  --shard "$SLURM_ARRAY_TASK_ID/%d" --threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}"
`, shellWord(j.Program), shellWord(j.dir), j.trials, j.Shards)
}

func (j jobs) report() string {
	return j.header("quietplant-report", "report.log") +
		fmt.Sprintf("exec %s report %s\n", shellWord(j.Program), shellWord(j.dir))
}

// header puts the user's options last, where they override ours.
func (j jobs) header(name, log string, options ...string) string {
	output := strings.ReplaceAll(j.logs, "%", "%%") + "/" + log
	options = append(options, "--job-name="+name, "--output="+output, "--open-mode=append")
	var text strings.Builder
	text.WriteString("#!/bin/sh")
	for _, word := range append(options, j.Sbatch...) {
		if strings.HasPrefix(word, "-") {
			text.WriteString("\n#SBATCH")
		}
		text.WriteString(" " + directiveWord(word))
	}
	return text.String() + "\n"
}

func plainWord(word string) bool {
	plain, _ := regexp.MatchString(`^[\w%+,./:=@-]+$`, word)
	return plain
}

// directiveWord quotes for sbatch's own reader, in which a backslash escapes the next character and $ is plain.
func directiveWord(word string) string {
	if plainWord(word) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}

func shellWord(word string) string {
	if plainWord(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// ranges writes increasing numbers as --array takes them, such as "0-3,7".
func ranges(numbers []int) string {
	var parts []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := strconv.Itoa(numbers[first])
		if last > first {
			part += "-" + strconv.Itoa(numbers[last])
		}
		parts, first = append(parts, part), last+1
	}
	return strings.Join(parts, ",")
}
