//go:build unix

package runner

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// script is a mock solver. It gets the instance as $1 and the result file as $2.
func script(text string) Command { return Command{[]string{"sh", "-c", text, "sh", "{}", "{out}"}} }

func TestEndings(t *testing.T) {
	for _, c := range []struct {
		script, answer, lastWord string
		limit                    time.Duration
		ending                   Ending
		code                     int
	}{
		{script: "echo model; exit 10", answer: "model\n", code: 10},
		{script: `echo log; echo model > "$2"`, answer: "model\n"},
		{script: `echo model; : > "$2"`, answer: "model\n"},
		{script: "yes | head -n 99999 >&2; echo bad input >&2; exit 3", lastWord: "bad input", code: 3},
		{script: "kill -KILL $$", ending: Killed, code: -1},
		{script: "sleep 600", limit: 20 * time.Millisecond, ending: TimedOut, code: -1},
		{script: "yes", ending: Flooded},
		{script: `head -c 2000 /dev/zero > "$2"; sleep 600`, ending: Flooded},
		{script: `head -c 2000 /dev/zero > "$2"`, ending: Flooded},
	} {
		got, err := script(c.script).Run(t.Context(), Job{filepath.Join(t.TempDir(), "i.cnf"), c.limit, 1000})
		if err != nil || got.Ending != c.ending ||
			c.ending != Flooded && (string(got.Answer) != c.answer || got.LastWord != c.lastWord || got.ExitCode != c.code) {
			t.Errorf("%s: got %+v, %v", c.script, got, err)
		}
	}
}

func TestAnOldResultFileIsNotAnAnswer(t *testing.T) {
	job := Job{Instance: filepath.Join(t.TempDir(), "i.cnf")}
	if _, err := script(`echo model > "$2"`).Run(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	if got, err := script("true").Run(t.Context(), job); err != nil || len(got.Answer) > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

// The solver's child holds a named pipe open, so the pipe ends exactly when the child does.
func TestNoChildOutlivesARun(t *testing.T) {
	for ending, last := range map[string]string{"interrupt": "wait", "exit": "exit"} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		done := make(chan error)
		go func() {
			_, err := script(`exec 3> "$1"; sleep 3600 & echo >&3; `+last).Run(ctx, Job{Instance: pipe})
			done <- err
		}()
		held, err := os.Open(pipe)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := held.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		var want error
		if ending == "interrupt" {
			interrupt()
			want = context.Canceled
		}
		if _, err := io.ReadAll(held); errors.Join(err, held.Close()) != nil {
			t.Error(err)
		}
		if err := <-done; !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", ending, err, want)
		}
	}
}
