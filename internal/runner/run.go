package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// MaxOutput is the most that a solver may print, or write as its result file.
const MaxOutput = 256 << 20

const watchInterval = 50 * time.Millisecond

var (
	errTimedOut = errors.New("timed out")
	errFlooded  = errors.New("too much output")
)

// Job is one run of a solver.
type Job struct {
	Instance  string        // the path that replaces {}; the result file is made beside it
	Limit     time.Duration // 0 for none
	MaxOutput int           // 0 for [MaxOutput]
}

// Ending says how a run came to an end.
type Ending int

// The endings of a run.
const (
	Exited   Ending = iota // by itself, with an exit code
	Killed                 // by a signal that was not ours
	TimedOut               // by us, at the time limit
	Flooded                // by us, at the limit on output
)

// Result is what a run did.
type Result struct {
	Ending   Ending
	ExitCode int
	Status   string  // such as "exit status 3" or "signal: segmentation fault"
	Seconds  float64 // wall-clock time
	Answer   []byte  // the result file if the solver wrote one, else its standard output
	LastWord string  // the last line of its standard error
}

// Run runs the solver and waits for it. A solver's failure is a result; an error means that it could not be started,
// or that the context ended.
func (c Command) Run(ctx context.Context, job Job) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if job.MaxOutput == 0 {
		job.MaxOutput = MaxOutput
	}
	resultFile := filepath.Join(filepath.Dir(job.Instance), "answer.txt")
	if err := os.Remove(resultFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Result{}, err
	}
	result, err := run(ctx, c.fill(job.Instance, resultFile), job, resultFile)
	if err != nil || result.Ending != Exited || !c.names(resultMark) {
		return result, err
	}
	switch size := sizeOf(resultFile); {
	case size > int64(job.MaxOutput):
		result.Ending = Flooded
	case size > 0:
		result.Answer, err = os.ReadFile(resultFile)
	}
	return result, err
}

func run(parent context.Context, args []string, job Job, resultFile string) (Result, error) {
	// Linux ties the signal for a dead parent to the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)

	stdout, stderr := &head{limit: job.MaxOutput, overflow: func() { stop(errFlooded) }}, &tail{}
	cmd := exec.Command(args[0], args[1:]...)
	drain, err := connect(cmd, [2]io.Writer{stdout, stderr})
	if err != nil {
		return Result{}, err
	}
	start := time.Now()
	endGroup, err := startGroup(cmd)
	if err != nil {
		drain()
		return Result{}, fmt.Errorf("cannot run the solver: %w", err)
	}
	if job.Limit > 0 {
		defer time.AfterFunc(job.Limit, func() { stop(errTimedOut) }).Stop()
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the process's state tells more
		close(exited)
	}()
	finished := watch(ctx, exited, func() {
		if sizeOf(resultFile) > int64(job.MaxOutput) {
			stop(errFlooded)
		}
	})
	seconds := time.Since(start).Seconds()
	endGroup()
	if !finished {
		_ = cmd.Process.Kill() // in case it left its group
		<-exited
	}
	drain()

	state := cmd.ProcessState
	result := Result{Exited, state.ExitCode(), state.String(), seconds, stdout.data, stderr.lastLine()}
	switch {
	case parent.Err() != nil:
		return Result{}, parent.Err()
	case stdout.overflowed || errors.Is(context.Cause(ctx), errFlooded):
		result.Ending = Flooded
	case !finished:
		result.Ending = TimedOut
	case !state.Exited():
		result.Ending = Killed
	}
	return result, nil
}

// watch reports whether the process exited before the context ended, and calls check at intervals until then.
func watch(ctx context.Context, exited <-chan struct{}, check func()) bool {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-exited:
			return true
		case <-ctx.Done():
			return false
		case <-ticker.C:
			check()
		}
	}
}

// sizeOf is 0 for a file that is not there.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
