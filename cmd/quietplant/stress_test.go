//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// stressWriter is a command that writes files into its working folder, and may be run there again.
type stressWriter struct {
	setUp, line string
	code        int      // of success
	timed       []string // files that hold times or dates, and so differ from run to run
	mayRefuse   bool     // to share its folder with another process
}

var stressWriters = map[string]stressWriter{
	"convert": {setUp: "generate 2-in-4 -n 60000 -o in.occ", line: "convert in.occ out.cnf.gz --force"},
	"solve": {
		setUp: "generate 2-in-4 --degree 6 -n 20000 -o in.occ", line: "solve in.occ --marginals out.csv --force", code: 10,
	},
	"report": {
		setUp: "sweep 2-in-4 --measure count -n 16,24 --trials 300 -o out", line: "report out --each-trial --plots svg",
	},
	"suite": {
		line:  "suite 2-in-4 -n 60 --count 6 --seed s -o out",
		timed: []string{"manifest.json", "manifest.csv", "description.txt"}, mayRefuse: true,
	},
	"phases": {line: "phases 2-in-4 --plot out.png --force"},
	"gap": {
		setUp: "generate 2-in-4 -n 8 --unique --seed s -o in.occ", line: "gap in.occ --csv out.csv --plot out.svg --force",
	},
	"reproduce": {
		line: "reproduce fig4 --trials 1 -o out", timed: []string{"summary.csv", "fig4.pdf"}, mayRefuse: true,
	},
}

// stressFolder holds files by their relative paths.
type stressFolder map[string][]byte

func stressCheck(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stressRead(t *testing.T, dir string) stressFolder {
	t.Helper()
	folder := stressFolder{}
	stressCheck(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			folder[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	}))
	return folder
}

// stressRun is one copy of a writer's input, in which it is disturbed.
type stressRun struct {
	stressWriter
	t    *testing.T
	dir  string
	want stressFolder // after an undisturbed run
}

// stressCommand runs our command after the shell's commands, which set its limits.
func stressCommand(t *testing.T, dir, limits, line string) (*exec.Cmd, *bytes.Buffer) {
	args := append([]string{"-c", limits + "\n" + `exec quietplant "$@"`, "sh"}, strings.Fields(line)...)
	cmd, messages := exec.CommandContext(t.Context(), "sh", args...), new(bytes.Buffer)
	cmd.Dir, cmd.Stderr = dir, messages
	return cmd, messages
}

func stressSucceed(t *testing.T, dir, line string, code int) {
	t.Helper()
	cmd, messages := stressCommand(t, dir, "", line)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%s ended with %v:\n%s", line, err, messages)
	}
}

func stressEnds(path string, text []byte) bool {
	switch filepath.Ext(path) {
	case ".json":
		return json.Valid(text)
	case ".pdf":
		return bytes.HasSuffix(text, []byte("%%EOF\n"))
	}
	return bytes.HasSuffix(text, []byte("\n"))
}

// whole checks that each file under a final name is complete, and that each instance has its key.
func (r stressRun) whole(killed bool) stressFolder {
	r.t.Helper()
	got := stressRead(r.t, r.dir)
	for path, text := range got {
		want, final := r.want[path]
		switch {
		case filepath.Ext(path) == ".journal": // it may end anywhere, and the files made from it show that none is lost
		case !final && killed && filepath.Ext(path) == ".tmp":
		case !final:
			r.t.Errorf("%s was left behind", path)
		case slices.Contains(r.timed, filepath.Base(path)):
			if !stressEnds(path, text) {
				r.t.Errorf("%s is cut short after %d bytes", path, len(text))
			}
		case !bytes.Equal(text, want):
			r.t.Errorf("%s has %d bytes, and is not the undisturbed file of %d", path, len(text), len(want))
		}
		if stem, ok := strings.CutPrefix(path, "out/instances/"); ok && final {
			if got["out/keys/"+strings.TrimSuffix(stem, ".cnf")+".key"] == nil {
				r.t.Errorf("%s has no key", path)
			}
		}
	}
	return got
}

func (r stressRun) complete(killed bool) {
	r.t.Helper()
	got := r.whole(killed)
	for path := range r.want {
		if _, ok := got[path]; !ok {
			r.t.Errorf("%s is missing", path)
		}
	}
}

func (r stressRun) recovers(killed bool) {
	r.t.Helper()
	r.whole(killed)
	stressSucceed(r.t, r.dir, r.line, r.code)
	r.complete(killed)
}

func stressEntries(dir string) (count int) {
	_ = filepath.WalkDir(dir, func(string, fs.DirEntry, error) error { // files come and go meanwhile
		count++
		return nil
	})
	return count
}

// kill strikes in turn at any moment of a run, and just as a file appears, which chance alone would seldom hit.
func (r stressRun) kill(took time.Duration) {
	for round := range 6 {
		before, done := stressEntries(r.dir), make(chan struct{}, 1)
		cmd, _ := stressCommand(r.t, r.dir, "", r.line)
		stressCheck(r.t, cmd.Start())
		go func() {
			_ = cmd.Wait() // only what it leaves matters
			done <- struct{}{}
		}()
		if round%2 == 1 {
			time.Sleep(rand.N(took))
		}
		for round%2 == 0 && len(done) == 0 && stressEntries(r.dir) == before {
			time.Sleep(100 * time.Microsecond)
		}
		_ = cmd.Process.Kill() // it may have ended
		<-done
		r.whole(true)
	}
	r.recovers(true)
}

// fill lets no file grow past half of the largest output, which stands in for a full disk.
func (r stressRun) fill(input stressFolder) {
	const blockBytes = 1024 // in some shells half that
	largest := 0
	for path, text := range r.want {
		if input[path] == nil {
			largest = max(largest, len(text))
		}
	}
	for _, blocks := range []int{0, largest / 2 / blockBytes} {
		cmd, messages := stressCommand(r.t, r.dir, "ulimit -f "+strconv.Itoa(blocks), r.line)
		err := cmd.Run()
		if code := cmd.ProcessState.ExitCode(); code != exitNegative && code != exitUsage ||
			!strings.Contains(messages.String(), "file too large") {
			r.t.Errorf("with room for %d blocks it ended with %v:\n%s", blocks, err, messages)
		}
		r.whole(false)
	}
	r.recovers(false)
}

func stressClosedPipe(t *testing.T) *os.File {
	t.Helper()
	reader, writer, err := os.Pipe()
	stressCheck(t, err)
	stressCheck(t, reader.Close())
	t.Cleanup(func() { stressCheck(t, writer.Close()) })
	return writer
}

func (r stressRun) closePipes() {
	cmd, _ := stressCommand(r.t, r.dir, "", r.line)
	cmd.Stdout = stressClosedPipe(r.t)
	cmd.Stderr = cmd.Stdout
	_ = cmd.Run() // only what it leaves matters
	r.recovers(false)
}

func (r stressRun) race() {
	first, firstMessages := stressCommand(r.t, r.dir, "", r.line)
	second, secondMessages := stressCommand(r.t, r.dir, "", r.line)
	stressCheck(r.t, first.Start())
	_, _ = second.Run(), first.Wait() // the exit codes tell
	codes := []int{first.ProcessState.ExitCode(), second.ProcessState.ExitCode()}
	refused := r.mayRefuse && slices.Contains(codes, r.code) &&
		strings.Contains(firstMessages.String()+secondMessages.String(), "another process")
	if !slices.Equal(codes, []int{r.code, r.code}) && !refused {
		r.t.Errorf("the exit codes are %v:\n%s\n%s", codes, firstMessages, secondMessages)
	}
	r.complete(false)
}

func TestStressWriters(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	for name, w := range stressWriters {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			input := t.TempDir()
			if w.setUp != "" {
				stressSucceed(t, input, w.setUp, 0)
			}
			fresh := func(t *testing.T, want stressFolder) stressRun {
				dir := t.TempDir()
				stressCheck(t, os.CopyFS(dir, os.DirFS(input)))
				return stressRun{w, t, dir, want}
			}
			undisturbed, start := fresh(t, nil), time.Now()
			stressSucceed(t, undisturbed.dir, w.line, w.code)
			took, want := time.Since(start), stressRead(t, undisturbed.dir)
			t.Run("killed", func(t *testing.T) { fresh(t, want).kill(took) })
			t.Run("full disk", func(t *testing.T) { fresh(t, want).fill(stressRead(t, input)) })
			t.Run("closed pipes", func(t *testing.T) { fresh(t, want).closePipes() })
			t.Run("two at once", func(t *testing.T) { fresh(t, want).race() })
		})
	}
}

func TestStressLostOutputIsNoSuccess(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	dir := t.TempDir()
	stressSucceed(t, dir, "generate 2-in-4 -n 8 --unique --seed s -o in.occ", 0)
	sinks := []*os.File{stressClosedPipe(t)}
	if full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		defer func() { stressCheck(t, full.Close()) }()
		sinks = append(sinks, full)
	}
	for _, line := range []string{
		"convert in.occ -", "solve in.occ", "solve in.occ --marginals -", "count in.occ", "count in.occ --list",
		"inspect in.occ", "gap in.occ", "gap in.occ --csv -", "phases 2-in-4", "problems -k 4",
	} {
		for _, sink := range sinks {
			cmd, messages := stressCommand(t, dir, "", line)
			cmd.Stdout = sink
			// A closed pipe may end it by a signal.
			if err := cmd.Run(); !slices.Contains([]int{exitNegative, -1}, cmd.ProcessState.ExitCode()) {
				t.Errorf("%s > %s ended with %v:\n%s", line, sink.Name(), err, messages)
			}
		}
	}
}

func TestStressPastTheLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"n.occ": "p occ 500000001 1 00100\n1 2 3 4 0\n", "edges.occ": "p occ 8 500000001 00100\n1 2 3 4 0\n",
		"claim.occ": "p occ 500000000 500000000 00100\n1 2 3 4 0\n", "n.cnf": "p cnf 2147483648 1\n1 0\n", "answer": "1\n",
	} {
		stressCheck(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	stressSucceed(t, dir, "generate 2-in-4 -n 36 -o wide.occ", 0)
	stressSucceed(t, dir, "generate 2-in-4 -n 8 --unique --seed s -o small.occ", 0)
	stressSucceed(t, dir, "generate 2-in-4 -n 28 --unique --seed s -o large.occ", 0)
	before := len(stressRead(t, dir))
	const sweep = "sweep 2-in-4 -o out --measure "
	for line, want := range map[string]string{
		"generate 2-in-4 -n 500000004 -o out":                         "500000000",
		"generate 2-in-4 -n 400000000 --degree 6 -o out":              "2000000000",
		"generate 2-in-33 -n 330 -o out":                              "32",
		"generate 2-in-4 -n 100000 --degree 10001 -o out":             "10000",
		"generate 2-in-4 -n 100000 --poisson 10001 -o out":            "10000",
		"generate 2-in-4 -n 8 --count 1000001 -o out":                 "1000000",
		"generate 16-in-32 -n 200000000 --degree 8 -o out.cnf":        "limit",
		"convert n.occ out.cnf":                                       "500000000",
		"convert edges.occ out.cnf":                                   "2000000000",
		"solve claim.occ":                                             "claim.occ",
		"count n.occ":                                                 "500000000",
		"inspect edges.occ":                                           "2000000000",
		"verify n.cnf answer":                                         "2147483647",
		"gap wide.occ":                                                "32",
		"gap large.occ --memory 100":                                  "memory",
		"gap small.occ --steps 10001":                                 "10000",
		"phases 2-in-33":                                              "32",
		"problems --max-k 21":                                         "20",
		"suite 2-in-4 --count 10000 -o out":                           "9999",
		"suite 2-in-4 --target 169h -o out":                           "168h",
		"suite 2-in-4 -n 500000004 -o out":                            "500000000",
		"reproduce fig4 --trials 100000001 -o out":                    "100000000",
		sweep + "count -n 8:2000000000:4":                             "10000",
		sweep + "count -n 500000004":                                  "500000000",
		sweep + "count -n 8 --trials 100000001":                       "100000000",
		sweep + "count -n 8 --shard 0/100001":                         "100000",
		sweep + "gap -n 36":                                           "32",
		sweep + "reconstruct --noise 0.1 -n 1000001":                  "1000000",
		sweep + "reconstruct --noise 0.1 -n 10 --population 10000001": "10000000",
	} {
		cmd, messages := stressCommand(t, dir, "ulimit -d 262144; ulimit -t 2", line) // 256 MiB, and seconds of CPU
		err := cmd.Run()
		message := strings.ReplaceAll(messages.String(), ",", "")
		if cmd.ProcessState.ExitCode() != exitUsage || !strings.HasPrefix(message, "quietplant: ") ||
			!strings.Contains(message, want) {
			t.Errorf("%s ended with %v, want a refusal with %q:\n%.300s", line, err, want, messages)
		}
		if len(stressRead(t, dir)) != before {
			t.Fatalf("%s left a file behind", line)
		}
	}
}
