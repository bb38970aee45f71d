//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"testing"
)

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info.Mode()
}

func TestPrivateFromTheFirstByte(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	must(t, put("a", "public", Options{}))
	public := modeOf(t, "a")
	f := stage(t, "a", "secret", Options{Force: true, Private: true})
	staged := modeOf(t, f.temporary)
	must(t, Commit(f))
	if final := modeOf(t, "a"); public != 0o644 || staged != 0o600 || final != 0o600 {
		t.Error(public, staged, final)
	}
}

func TestSymbolicLinksAreWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("target", "link"))
	if err := put("link", "1", Options{}); !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	must(t, put("link", "1", Options{Force: true}))
	must(t, put("link", "2", Options{Force: true}))
	holds(t, "link=2", "target=2")
	must(t, os.Symlink("loop", "loop"))
	if err := put("loop", "", Options{Force: true}); err == nil {
		t.Error("wrote through a loop")
	}
}

func TestPipesAreWrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o644))
	received := make(chan []byte)
	go func() {
		text, _ := Read("pipe", 100)
		received <- text
	}()
	must(t, put("pipe", "through", Options{Force: true, Private: true}))
	if text := <-received; string(text) != "through" || modeOf(t, "pipe")&fs.ModeNamedPipe == 0 {
		t.Errorf("%q, %v", text, modeOf(t, "pipe"))
	}
	if !IsStream(os.DevNull) || IsStream(".") {
		t.Error("wrong streams")
	}
}

func TestAClosedPipeStopsTheCommit(t *testing.T) {
	t.Chdir(t.TempDir())
	r, w, err := os.Pipe()
	must(t, err)
	key, instance := stage(t, "key", "1", Options{}), stage(t, "/dev/fd/"+strconv.Itoa(int(w.Fd())), "2", Options{})
	must(t, errors.Join(r.Close(), w.Close()))
	if err := Commit(key, instance); !errors.Is(err, syscall.EPIPE) {
		t.Error(err)
	}
	key.Discard()
	holds(t)
}
