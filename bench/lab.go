//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/quietplant/quietplant/internal/random"
)

// lab is a scratch folder with freshly built programs.
type lab struct {
	dir, master       string
	family            string // only exact families with this in their names are run
	quick             bool
	quietplant, plain string // the paths of our command and of the C baseline
}

func newLab(dir, seed string, quick bool) *lab {
	l := &lab{dir: dir, master: seed, quick: quick}
	l.quietplant, l.plain = l.path("quietplant"), l.path("plain")
	l.run("go", "build", "-o", l.quietplant, "./cmd/quietplant")
	l.run("cc", "-O3", "-march=native", "-o", l.plain, "bench/baseline/plain.c", "-lm")
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) seed(purpose string, indices ...int) string {
	return random.Derive(l.master, purpose, indices...)
}

// size picks the full size, or the tiny one of a quick run.
func (l *lab) size(full, quick int) int {
	if l.quick {
		return quick
	}
	return full
}

// usage is what one process cost and printed.
type usage struct {
	seconds, cpuSeconds float64
	peakBytes           int64
	timedOut            bool
	stdout, stderr      string
}

// run measures a whole process.
func (l *lab) run(args ...string) usage { return l.runFor(time.Hour, args...) }

// runFor measures a whole process, and kills it at the limit.
func (l *lab) runFor(limit time.Duration, args ...string) usage {
	return l.runUntil(limit, os.Kill, args...)
}

// runUntil measures a whole process, and sends it the signal at the limit.
func (l *lab) runUntil(limit time.Duration, signal os.Signal, args ...string) usage {
	forgetPeak()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(signal) }, time.Minute
	start := time.Now()
	err := cmd.Run()
	seconds, state := time.Since(start).Seconds(), cmd.ProcessState
	timedOut := state != nil && ctx.Err() != nil
	// Solvers exit with 10 or 20, and clasp with 30 once it has listed every model.
	if err != nil && !timedOut && !slices.Contains([]int{10, 20, 30}, state.ExitCode()) {
		check(fmt.Errorf("%v: %w\n%s", args, err, &stderr))
	}
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	cpu := state.UserTime() + state.SystemTime()
	return usage{seconds, cpu.Seconds(), peak, timedOut, stdout.String(), stderr.String()}
}

// forgetPeak resets this process's peak memory, which Linux would count in that of every later child.
func forgetPeak() {
	if runtime.GOOS == "linux" {
		debug.FreeOSMemory()
		check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	}
}
