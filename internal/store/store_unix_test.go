//go:build unix

package store

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files stands in for a full disk. The small files fail only when they are flushed.
func TestFullDiskKeepsTheOldPair(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a process")
	}
	// The limit holds for the whole process, and would break the log that go test keeps in this one.
	if os.Getenv("QUIETPLANT_STORE_LIMITED") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		child.Env = append(os.Environ(), "QUIETPLANT_STORE_LIMITED=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return
	}
	folder := t.TempDir()
	p := Beside(filepath.Join(folder, "x"))
	check(t, writePair(p, false, "old"))
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	for _, key := range []string{"a", strings.Repeat("b", 100), strings.Repeat("c", 2000)} {
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: limit.Max}))
		err := writePair(p, true, key)
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
		if !errors.Is(err, syscall.EFBIG) || heldKey(t, p) != "old" {
			t.Errorf("got %v", err)
		}
		wantNames(t, folder, "x", "x.key")
	}
}

func TestClosedPipe(t *testing.T) {
	folder := t.TempDir()
	pipe := filepath.Join(folder, "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	// Either text is more than a pipe holds, and the reader leaves at once.
	long := text(strings.Repeat("x", 1<<21))
	for _, p := range []Place{
		{Instance: filepath.Join(folder, "x"), Key: pipe}, {Instance: pipe, Key: filepath.Join(folder, "key")},
	} {
		closed := make(chan error)
		go func() {
			reader, err := os.Open(pipe)
			closed <- errors.Join(err, reader.Close())
		}()
		if err := p.write(t.Context(), false, long, long); !errors.Is(err, syscall.EPIPE) {
			t.Errorf("got %v", err)
		}
		check(t, <-closed)
	}
	wantNames(t, folder, "key", "pipe") // part of the instance may have left, so its key stays
}

func TestKeyCannotTakeTheInstancesPlace(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "x"), filepath.Join(folder, "link")
	check(t, os.Symlink("x", link))
	for _, key := range []string{path, folder + "/./x", link} {
		if err := writePair(Place{Instance: path, Key: key}, true, "k"); err == nil {
			t.Errorf("%s was accepted", key)
		}
	}
	wantNames(t, folder, "link")
}
