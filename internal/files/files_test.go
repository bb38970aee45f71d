package files

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/quietplant/quietplant/internal/testenv"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func put(path, text string, options Options) error {
	return Write(path, options, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func stage(t *testing.T, path, text string, options Options) *File {
	t.Helper()
	f, err := Create(path, options)
	must(t, err)
	t.Cleanup(f.Discard)
	_, err = io.WriteString(f, text)
	must(t, err)
	return f
}

// holds requires that the current folder has exactly these files, each given as "name=content".
func holds(t *testing.T, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	var got []string
	for _, entry := range entries {
		text, _ := os.ReadFile(entry.Name())
		got = append(got, entry.Name()+"="+string(text))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

func packed(tb testing.TB, extension, text string) []byte {
	path := filepath.Join(tb.TempDir(), "a"+extension)
	must(tb, put(path, text, Options{}))
	data, err := os.ReadFile(path)
	must(tb, err)
	return data
}

func unpack(data []byte) ([]byte, error) {
	r, err := Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return ReadAll(r, 1<<20)
}

func TestNothingIsOverwrittenWithoutForce(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("a", "old", Options{Sync: true}))
	if err := put("a", "new", Options{}); !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	holds(t, "a=old")
	must(t, put("a", "new", Options{Force: true}))
	holds(t, "a=new")
}

func TestOneOfManyRacingWritersWins(t *testing.T) {
	for name, publish := range map[string]func(*File) error{
		"link": (*File).publish, "no links": (*File).publishWithoutLinks,
	} {
		t.Chdir(t.TempDir())
		var staged []*File
		for _, text := range strings.Split("abcdefgh", "") {
			staged = append(staged, stage(t, "a", text, Options{}))
		}
		winners := make(chan string, len(staged))
		var group sync.WaitGroup
		for i, f := range staged {
			group.Go(func() {
				defer f.Discard()
				if f.finish() == nil && publish(f) == nil {
					winners <- "abcdefgh"[i : i+1]
				}
			})
		}
		if group.Wait(); len(winners) != 1 {
			t.Fatalf("%s: %d winners", name, len(winners))
		}
		holds(t, "a="+<-winners)
	}
}

func TestAFailureLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("a", "old", Options{}))
	err := Write("a", Options{Force: true}, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return io.ErrShortWrite
	})
	if !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
	holds(t, "a=old")
}

func TestFilesAreCommittedTogether(t *testing.T) {
	t.Chdir(t.TempDir())
	key, instance := stage(t, "key", "1", Options{}), stage(t, "instance", "2", Options{})
	must(t, put("instance", "another's", Options{}))
	if err := Commit(key, instance); !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	instance.Discard()
	holds(t, "instance=another's")
	must(t, Commit(stage(t, "key", "1", Options{}), stage(t, "instance", "2", Options{Force: true})))
	holds(t, "instance=2", "key=1")
}

func TestBadTargetsAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, want := range map[string]string{"": "empty", ".": "is a folder", "no/a": "the folder no does not exist"} {
		if err := put(path, "", Options{Force: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", path, err)
		}
	}
	holds(t)
}

var sampleText = strings.Repeat("1 22 333 0\n", 1000)

func TestCompression(t *testing.T) {
	for _, extension := range []string{".gz", ".XZ", ".zst"} {
		data := packed(t, extension, "\ufeff"+sampleText)
		if got, err := unpack(data); string(got) != sampleText || len(data) > len(sampleText)/10 {
			t.Errorf("%s: %d bytes gave %d: %v", extension, len(data), len(got), err)
		}
		if _, err := unpack(data[:len(data)/2]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("half of %s: %v", extension, err)
		}
		if _, err := unpack(packed(t, extension, strings.Repeat(" ", 1<<20+1))); err == nil {
			t.Errorf("%s: no limit", extension)
		}
	}
}

func TestTheUsualToolsAgree(t *testing.T) {
	for extension, name := range map[string]string{".gz": "gzip", ".xz": "xz", ".zst": "zstd"} {
		t.Run(name, func(t *testing.T) {
			filter := func(input []byte, flag string) []byte {
				cmd := exec.CommandContext(t.Context(), testenv.Program(t, name), "-c", flag)
				cmd.Stdin = bytes.NewReader(input)
				output, err := cmd.Output()
				must(t, err)
				return output
			}
			if got := filter(packed(t, extension, sampleText), "-d"); string(got) != sampleText {
				t.Errorf("it read %.50q", got)
			}
			if got, err := unpack(filter([]byte(sampleText), "-6")); string(got) != sampleText {
				t.Errorf("we read %.50q: %v", got, err)
			}
		})
	}
}

func TestHugeWindowsAreRefused(t *testing.T) {
	xz := packed(t, ".xz", sampleText)
	xz[16] = 36 // 1 GB, in the block header at bytes 12 to 24
	binary.LittleEndian.PutUint32(xz[20:], crc32.ChecksumIEEE(xz[12:20]))
	if _, err := unpack(xz); err == nil || !strings.Contains(err.Error(), "dictionary of 1024 MB") {
		t.Error(err)
	}
	if _, err := unpack([]byte("\x28\xb5\x2f\xfd\x00\xa0\x09\x00\x00a")); err == nil ||
		!strings.Contains(err.Error(), "window") {
		t.Error(err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, extension := range []string{"", ".gz", ".xz", ".zst"} {
		f.Add(packed(f, extension, "\xff\xfep\x00 \x00"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := unpack(data)
		plain := len(data) == 0 || !slices.Contains([]byte{0x1f, 0xfd, 0x28, 0xef, 0xfe, 0xff}, data[0])
		if plain && (err != nil || !bytes.Equal(text, data)) {
			t.Fatalf("plain text became %q: %v", text, err)
		}
	})
}
