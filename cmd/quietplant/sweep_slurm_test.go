//go:build linux

package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/internal/testenv"
)

// sweepStartSlurm starts a one-node cluster on loopback, and points Slurm's commands at it alone.
// Only CI does so: on a user's machine, the Slurm that is installed may be a real cluster's.
func sweepStartSlurm(t *testing.T) {
	if testing.Short() || !testenv.Strict() {
		t.Skip("starts Slurm's daemons; set QUIETPLANT_REQUIRE_PROGRAMS to run it")
	}
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin:/sbin")
	for _, name := range []string{"munged", "slurmctld", "slurmd", "sbatch", "squeue", "scancel", "scontrol", "ss"} {
		testenv.Program(t, name)
	}
	start := exec.Command("../../.ci/slurm/start.sh")
	start.Env, start.Stderr = append(os.Environ(), "SLURM_TEST_PORT="+strconv.Itoa(sweepFreePorts(t))), t.Output()
	output, err := start.Output()
	if err != nil {
		t.Fatal(err)
	}
	dir := strings.TrimSpace(string(output))
	t.Cleanup(func() {
		if output, err := exec.Command("../../.ci/slurm/stop.sh", dir).CombinedOutput(); err != nil {
			t.Errorf("stopping Slurm: %v\n%s", err, output)
		}
	})
	t.Setenv("SLURM_CONF", filepath.Join(dir, "slurm.conf"))
}

// sweepFreePorts returns the first of two free ports in a row.
func sweepFreePorts(t *testing.T) int {
	free := func(port int) bool {
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		return err == nil && listener.Close() == nil
	}
	for port := 16817; port < 16917; port += 2 {
		if free(port) && free(port+1) {
			return port
		}
	}
	t.Fatal("no free ports")
	return 0
}

func TestSweepOnSlurm(t *testing.T) {
	sweepStartSlurm(t)
	dir := filepath.Join(t.TempDir(), "it's a \"$HOME\" `id` 100%a #1")
	want := sweepUndisturbed(t)
	const comment = `a "b" 'c' $d \e #f`
	run := func(program string, args ...string) string { return sweepStart(t, program, args...).wait(0) }
	submit := func(options ...string) string {
		return run("quietplant", sweepArguments(dir, append([]string{"--slurm", "3", "--"}, options...)...)...)
	}
	drain := func() { sweepAwait(t, "an empty queue", func() bool { return run("squeue", "-h") == "" }) }

	sweepWant(t, submit("--hold", "--time", "5"), "submitted 3 of 3 shards")
	sweepWant(t, submit(), "3 of 3 shards are still waiting")
	array := strings.TrimSpace(run("squeue", "-h", "--name=quietplant", "--format=%F"))
	report := strings.TrimSpace(run("squeue", "-h", "--name=quietplant-report", "--format=%A"))
	sweepWant(t, run("squeue", "-h", "--jobs="+report, "--format=%l %E"), "5:00 afterany:"+array)
	run("scancel", array+"_1")
	run("scontrol", "release", array+","+report)
	drain()
	log, err := os.ReadFile(filepath.Join(dir, "slurm", "report.log"))
	if err != nil {
		t.Fatal(err)
	}
	sweepWant(t, string(log), "400 of 1200 trials are missing")

	sweepWant(t, submit(), "submitted 1 of 3 shards")
	drain()
	sweepWant(t, sweepSummary(t, dir), want)
	sweepWant(t, submit(), "every shard is finished")

	// A printed script needs nothing but sbatch.
	script := filepath.Join(t.TempDir(), "job.sh")
	text := run("quietplant", sweepArguments(dir, "--trials", "301", "--slurm", "1", "--print", "--",
		"--comment", comment, "--hold")...)
	if err := os.WriteFile(script, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	job := strings.TrimSpace(run("sbatch", "--parsable", script))
	sweepWant(t, run("squeue", "-h", "--format=%k"), comment)
	run("scontrol", "release", job)
	drain()
	sweepWant(t, submit(), "every shard is finished")
	sweepWant(t, sweepReport(t, dir), ",301,0,0,")

	// A task that is cancelled at work keeps its trials, and its successor adds to them and to its log.
	dir = t.TempDir()
	for _, attempt := range []string{"0001", "0002"} {
		text := run("quietplant", sweepArguments(dir, "--trials", "1000000", "--slurm", "1")...)
		sweepWant(t, text, "submitted 1 of 1 shards")
		sweepAwaitFile(t, filepath.Join(dir, "journal", "shard-0-of-1."+attempt+".journal"))
		run("scancel", "--name=quietplant")
		drain()
	}
	if log, err = os.ReadFile(filepath.Join(dir, "slurm", "shard-0.log")); strings.Count(string(log), "interrupted") != 2 {
		t.Errorf("the log is %q, error %v", log, err)
	}
	run("quietplant", sweepArguments(dir)...)
	sweepWant(t, sweepReport(t, dir, "--trials", "300"), want)

	// A solver's command reaches the nodes as it was typed. The second solver lies if its argument arrives whole.
	dir = filepath.Join(t.TempDir(), "two solvers")
	const honest = `sh -c 'exec quietplant solve "$1"' "it's" {}`
	const liar = `sh -c 'test "$0" = "a  \$b #c" && echo s UNSATISFIABLE' 'a  $b #c' {}`
	sweepWant(t, run("quietplant", "sweep", "2-in-4", "--measure", "solver", "-n", "20,24", "--trials", "2", "-o", dir,
		"--solver", honest, "--solver", liar, "--slurm", "2"), "submitted 2 of 2 shards")
	drain()
	totals, err := os.ReadFile(filepath.Join(dir, "solvers.csv"))
	if err != nil {
		t.Fatal(err)
	}
	sweepWant(t, string(totals), strings.ReplaceAll(honest, `"`, `""`)+`",4,4,0,0,0,`)
	sweepWant(t, string(totals), strings.ReplaceAll(liar, `"`, `""`)+`",4,0,0,0,4,`)
	log, _ = os.ReadFile(filepath.Join(dir, "slurm", "report.log"))
	sweepWant(t, string(log), "ended in false-unsat")

	tooMany := sweepArguments(t.TempDir(), "--trials", "2000", "--slurm", "1002")
	sweepWant(t, sweepStart(t, "quietplant", tooMany...).wait(2), "MaxArraySize")
}
