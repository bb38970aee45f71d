package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func instanceOf(key string) string { return strings.Repeat(key+"\n", 1000) }

// writePair writes a key with the one instance that belongs to it.
func writePair(p Place, force bool, key string) error {
	return p.write(context.Background(), force, text(key), text(instanceOf(key)))
}

// heldKey is the key of the pair at rest in p, or "" if there is no instance.
func heldKey(t *testing.T, p Place) string {
	t.Helper()
	instance, err := os.ReadFile(p.Instance)
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	key, err := os.ReadFile(p.Key)
	if err != nil || string(instance) != instanceOf(string(key)) {
		t.Fatalf("an instance of %d bytes, %.20q, lies beside the key %q (%v)", len(instance), instance, key, err)
	}
	return string(key)
}

func wantNames(t *testing.T, folder string, want ...string) {
	t.Helper()
	got, err := fs.Glob(os.DirFS(folder), "*")
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q (%v)", got, want, err)
	}
}

func TestOverwritingNeedsForce(t *testing.T) {
	folder := t.TempDir()
	p := Beside(filepath.Join(folder, "x"))
	check(t, writePair(p, false, "old"))
	if err := writePair(p, false, "new"); !errors.Is(err, fs.ErrExist) || heldKey(t, p) != "old" {
		t.Errorf("got %v", err)
	}
	check(t, os.Chmod(p.Key, 0o644))
	check(t, writePair(p, true, "new"))
	info, err := os.Stat(p.Key)
	if heldKey(t, p) != "new" || err != nil || info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the key has mode %v", info.Mode())
	}
	wantNames(t, folder, "x", "x.key")
}

func TestKeyElsewhereLeavesNoWrongKeyBeside(t *testing.T) {
	folder := t.TempDir()
	old := Beside(filepath.Join(folder, "x"))
	p := Place{Instance: old.Instance, Key: filepath.Join(folder, "other")}
	check(t, os.WriteFile(old.Key, nil, 0o600))
	if err := writePair(p, false, "new"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	check(t, writePair(p, true, "new"))
	wantNames(t, folder, "other", "x")
}

func TestFolderKeepsOneInstanceToAKey(t *testing.T) {
	folder := Folder(t.TempDir())
	check(t, folder.Make())
	check(t, writePair(folder.Place("a", ".bqm.json"), false, "old"))
	p := folder.Place("a", ".cnf")
	if err := writePair(p, false, "new"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	check(t, writePair(p, true, "new"))
	wantNames(t, folder.Instances(), "a.cnf")
	wantNames(t, folder.Keys(), "a.key")
	if got := KeyOf(folder.Place("a", ".bqm.json.xz").Instance); got != p.Key {
		t.Errorf("KeyOf gives %s", got)
	}
	if got := KeyOf(filepath.Join("elsewhere", "a.cnf")); got != filepath.Join("elsewhere", "a.cnf.key") {
		t.Errorf("KeyOf gives %s", got)
	}
}

func TestRivalRuns(t *testing.T) {
	for round := range 60 {
		folder, force := t.TempDir(), round%3
		p := Beside(filepath.Join(folder, "x"))
		var group sync.WaitGroup
		var wins atomic.Int32
		for rival := range 6 {
			group.Go(func() {
				err := writePair(p, rival%2 < force, fmt.Sprint(rival))
				if err == nil {
					wins.Add(1)
				} else if rival%2 < force || !errors.Is(err, fs.ErrExist) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if heldKey(t, p) == "" || force == 0 && wins.Load() != 1 {
			t.Fatalf("%d runs succeeded", wins.Load())
		}
		wantNames(t, folder, "x", "x.key")
	}
}

const childVariable = "QUIETPLANT_STORE_CHILD"

// TestMain lets the test binary stand in for a run that overwrites one pair until it is killed, or its parent is.
func TestMain(m *testing.M) {
	path := os.Getenv(childVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	for i := 0; writePair(Beside(path), true, fmt.Sprint(os.Getpid(), i)) == nil; i++ {
		if _, err := fmt.Println(); err != nil {
			break
		}
	}
	os.Exit(1)
}

func TestKilledAtAnyMoment(t *testing.T) {
	p, rounds := Beside(filepath.Join(t.TempDir(), "x")), 60
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	for range rounds {
		var children []*exec.Cmd
		for range 2 {
			child := exec.CommandContext(t.Context(), os.Args[0])
			child.Env = append(os.Environ(), childVariable+"="+p.Instance)
			out, err := child.StdoutPipe()
			check(t, err)
			check(t, child.Start())
			_, err = bufio.NewReader(out).ReadByte()
			check(t, err)
			children = append(children, child)
		}
		for _, child := range children {
			time.Sleep(rand.N(500 * time.Microsecond))
			check(t, child.Process.Kill())
			_ = child.Wait() // it reports the kill
		}
		heldKey(t, p)
	}
}
