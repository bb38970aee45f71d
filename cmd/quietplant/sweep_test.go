//go:build unix

package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// sweepProcess is a real process of our command, with all that it prints.
type sweepProcess struct {
	*exec.Cmd
	t      *testing.T
	output bytes.Buffer
}

func sweepStart(t *testing.T, program string, args ...string) *sweepProcess {
	t.Helper()
	p := &sweepProcess{Cmd: exec.CommandContext(t.Context(), program, args...), t: t}
	p.Stdout, p.Stderr = &p.output, &p.output
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// wait returns the output of a process that must end with the code, or -1 for a signal.
func (p *sweepProcess) wait(code int) string {
	p.t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%q ended with %v, want exit code %d:\n%s", p.Args, err, code, &p.output)
	}
	return p.output.String()
}

func (p *sweepProcess) signal(signal os.Signal) *sweepProcess {
	if err := p.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func sweepAwait(t *testing.T, what string, ready func() bool) {
	t.Helper()
	for deadline, pause := time.Now().Add(3*time.Minute), time.Millisecond; !ready(); pause = min(2*pause, time.Second/4) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
		time.Sleep(pause)
	}
}

func sweepAwaitFile(t *testing.T, path string) {
	t.Helper()
	sweepAwait(t, path, func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

func sweepArguments(dir string, more ...string) []string {
	common := strings.Fields("sweep 2-in-4 --measure count -n 16,24 --poisson 2.8,3.2 --trials 300 --seed s -o")
	return slices.Concat(common, []string{dir}, more)
}

// sweepSummary reads summary.csv without its timing columns.
func sweepSummary(t *testing.T, dir string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "summary.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var kept strings.Builder
	for _, row := range rows {
		for c, cell := range row {
			if !strings.Contains(rows[0][c], "seconds") {
				kept.WriteString(cell + ",")
			}
		}
		kept.WriteString("\n")
	}
	return kept.String()
}

func sweepReport(t *testing.T, dir string, more ...string) string {
	t.Helper()
	sweepStart(t, "quietplant", append([]string{"report", dir, "--plots", "none"}, more...)...).wait(0)
	return sweepSummary(t, dir)
}

func sweepUndisturbed(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	sweepStart(t, "quietplant", sweepArguments(dir, "--threads", "1")...).wait(0)
	return sweepReport(t, dir)
}

func sweepWant(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSweepSurvives(t *testing.T) {
	want := sweepUndisturbed(t)
	// With this many trials a process is still at work whenever the test gets round to it.
	endless := []string{"--trials", "1000000"}
	disturbances := map[string]func(t *testing.T, dir string){
		"kill -9 and a torn line": func(t *testing.T, dir string) {
			for _, run := range []string{"0001", "0002", "0003"} {
				path := filepath.Join(dir, "journal", "shard-0-of-1."+run+".journal")
				p := sweepStart(t, "quietplant", sweepArguments(dir, endless...)...)
				sweepAwait(t, path, func() bool {
					info, err := os.Stat(path)
					return err == nil && info.Size() > 500
				})
				p.signal(syscall.SIGKILL).wait(-1)
				if err := os.Truncate(path, 500); err != nil {
					t.Fatal(err)
				}
			}
		},
		"a write that fails half way": func(t *testing.T, dir string) {
			limited := append([]string{"-c", `ulimit -f 8; exec quietplant "$@"`, "sh"}, sweepArguments(dir)...)
			sweepWant(t, sweepStart(t, "sh", limited...).wait(1), "the same command resumes")
		},
		"the same shard twice, then SIGTERM": func(t *testing.T, dir string) {
			first := sweepStart(t, "quietplant", sweepArguments(dir, endless...)...)
			sweepAwaitFile(t, filepath.Join(dir, "journal", "shard-0-of-1.0001.journal"))
			sweepWant(t, sweepStart(t, "quietplant", sweepArguments(dir)...).wait(1), "another process")
			sweepWant(t, first.signal(syscall.SIGTERM).wait(1), "interrupted")
		},
		"overlapping shards at once": func(t *testing.T, dir string) {
			var all []*sweepProcess
			for _, shard := range []string{"0/1", "1/2", "0/3", "2/3"} {
				all = append(all, sweepStart(t, "quietplant", sweepArguments(dir, "--shard", shard)...))
			}
			for _, p := range all {
				p.wait(0)
			}
		},
	}
	for name, disturb := range disturbances {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			disturb(t, dir)
			sweepStart(t, "quietplant", sweepArguments(dir)...).wait(0)
			sweepWant(t, sweepReport(t, dir, "--trials", "300"), want)
		})
	}
}

func TestSweepSurvivesAFullDisk(t *testing.T) {
	if testing.Short() || exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", t.TempDir()).Run() != nil {
		t.Skip("needs a small file system of its own")
	}
	disk, copied := t.TempDir(), filepath.Join(t.TempDir(), "sweep")
	const script = `disk=$1 copy=$2; shift 2
mount -t tmpfs -o size=32k none "$disk" || exit 9
quietplant "$@"; echo "exit $?"
mount -o remount,size=4m "$disk" && quietplant "$@" && cp -r "$disk" "$copy"`
	args := append([]string{"-rm", "sh", "-c", script, "sh", disk, copied}, sweepArguments(disk)...)
	output := sweepStart(t, "unshare", args...).wait(0)
	for _, want := range []string{"no space left on device", "exit 1", "of them earlier"} {
		sweepWant(t, output, want)
	}
	sweepWant(t, sweepReport(t, copied), sweepUndisturbed(t))
}

func TestSweepDoesNotRecordAnInterruptedTrial(t *testing.T) {
	dir := t.TempDir()
	p := sweepStart(t, "quietplant", "sweep", "2-in-4", "--measure", "bp", "-n", "400", "--trials", "2", "--timeout", "1h",
		"--tolerance", "0", "--max-sweeps", "2000000000", "-o", dir)
	sweepAwaitFile(t, filepath.Join(dir, "journal", "shard-0-of-1.lock"))
	time.Sleep(50 * time.Millisecond) // lets the trials start; the result is the same if they have not
	sweepWant(t, p.signal(os.Interrupt).wait(1), "0 of 2 trials done")
	sweepWant(t, sweepReport(t, dir), "400,400,0,2,0,")
}
