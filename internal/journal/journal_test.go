package journal

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func first(n int) iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for trial := 0; trial < n && yield(Key{"p", trial}); {
			trial++
		}
	}
}

func square(_ context.Context, key Key) (Result, error) {
	return Result{Outcome: "done", Values: map[string]float64{"x": float64(key.Trial * key.Trial)}}, nil
}

// run opens the folder, runs the first n trials and returns how many it had to start.
func run(ctx context.Context, t *testing.T, dir, name string, n int, trial Trial) (int, error) {
	j, err := Open(dir, name, nil)
	if err != nil {
		return 0, err
	}
	var started atomic.Int32
	err = j.Run(ctx, first(n), 3, func(ctx context.Context, key Key) (Result, error) {
		started.Add(1)
		return trial(ctx, key)
	}, nil)
	if err := j.Close(); err != nil {
		t.Error(err)
	}
	return int(started.Load()), err
}

func wantSquares(t *testing.T, dir string, n int) *Contents {
	t.Helper()
	var got []int
	contents, err := Read(dir, func(r Record) {
		if r.Values["x"] != float64(r.Trial*r.Trial) {
			t.Errorf("wrong record %v", r)
		}
		got = append(got, r.Trial)
	})
	must(t, err)
	if slices.Sort(got); len(got) != n || n > 0 && got[n-1] != n-1 {
		t.Fatalf("have trials %v, want the first %d", got, n)
	}
	return contents
}

func TestLinesKeepEverything(t *testing.T) {
	plain := rapid.StringMatching(`[^\t\r\n]*`)
	number := rapid.OneOf(rapid.Float64(), rapid.Just(math.Inf(1)))
	rapid.Check(t, func(t *rapid.T) {
		want := Record{
			Key{plain.Draw(t, "point"), rapid.IntRange(0, MaxTrials-1).Draw(t, "trial")},
			Result{
				plain.Draw(t, "outcome"),
				rapid.MapOf(rapid.StringMatching(`\w+`), number).Draw(t, "values"),
				string(rapid.SliceOf(rapid.Byte()).Draw(t, "note")),
			},
		}
		line, err := want.appendLine(nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := parseLine(line[:len(line)-1]); !ok || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gave %v", line, got)
		}
	})
}

func TestRefusesWhatItCouldNotReadBack(t *testing.T) {
	for _, r := range []Record{
		{Key: Key{"a\tb", 0}},
		{Key: Key{"p", -1}},
		{Result: Result{Outcome: "a\nb"}},
		{Result: Result{Values: map[string]float64{"a b": 1}}},
		{Result: Result{Note: strings.Repeat("x", maxLine)}},
	} {
		if _, err := r.appendLine(nil); err == nil {
			t.Errorf("accepted %.60v", r)
		}
	}
}

func TestResumesFromACutAtAnyByte(t *testing.T) {
	source := t.TempDir()
	_, err := run(t.Context(), t, source, "all", 3, square)
	must(t, err)
	whole, err := os.ReadFile(filepath.Join(source, "all.0001.journal"))
	must(t, err)
	for cut := range len(whole) + 1 {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "all.0001.journal"), whole[:cut], 0o600))
		started, err := run(t.Context(), t, dir, "all", 3, square)
		must(t, err)
		if kept := max(0, bytes.Count(whole[:cut], []byte("\n"))-1); started != 3-kept {
			t.Fatalf("cut at %d: %d trials started with %d kept", cut, started, kept)
		}
		if damaged := wantSquares(t, dir, 3).Damaged; damaged != nil {
			t.Fatalf("cut at %d counts as damage: %v", cut, damaged)
		}
	}
}

func TestDamageIsNamedAndRunAgain(t *testing.T) {
	dir := t.TempDir()
	_, err := run(t.Context(), t, dir, "all", 9, square)
	must(t, err)
	path := filepath.Join(dir, "all.0001.journal")
	text, err := os.ReadFile(path)
	must(t, err)
	text = bytes.Replace(text, []byte("x=49"), []byte("x=48"), 1)
	text = bytes.Replace(text, []byte("x=64"), make([]byte, 3*maxLine), 1)
	must(t, os.WriteFile(path, bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), 0o600))
	started, err := run(t.Context(), t, dir, "all", 9, square)
	must(t, err)
	if damaged := wantSquares(t, dir, 9).Damaged; started != 2 || len(damaged) != 1 {
		t.Errorf("%d trials started, damage at %v", started, damaged)
	}
}

func TestLaterFormatIsRefused(t *testing.T) {
	if _, err := readLines(strings.NewReader("quietplant journal 2\n"), nil); err == nil {
		t.Error("no error")
	}
}

func TestWritersShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for w := range 4 {
		writers.Go(func() {
			if _, err := run(t.Context(), t, dir, strconv.Itoa(w), 500, square); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	wantSquares(t, dir, 500)
	j, err := Open(dir, "0", nil)
	must(t, err)
	if _, err := Open(dir, "0", nil); !errors.Is(err, ErrBusy) {
		t.Errorf("a second writer of the same name got %v", err)
	}
	must(t, j.Close())
}

func TestInterruptedAndFailedTrialsLeaveNoRecord(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := run(ctx, t, dir, "all", 9, func(context.Context, Key) (Result, error) {
		cancel()
		return Result{Outcome: "timeout"}, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: %v", err)
	}
	_, err = run(t.Context(), t, dir, "all", 9, func(context.Context, Key) (Result, error) {
		return Result{}, os.ErrInvalid
	})
	if !errors.Is(err, os.ErrInvalid) {
		t.Errorf("failed: %v", err)
	}
	wantSquares(t, dir, 0)
}

func TestKeysMayDependOnResults(t *testing.T) {
	dir := t.TempDir()
	j, err := Open(dir, "all", nil)
	must(t, err)
	largest := 0.0
	untilFifty := func(yield func(Key) bool) {
		for trial := 0; largest < 50 && yield(Key{"p", trial}); {
			trial++
		}
	}
	must(t, j.Run(t.Context(), untilFifty, 1, square, func(r Record) { largest = r.Values["x"] }))
	must(t, j.Close())
	wantSquares(t, dir, 9)
}

func TestRacersPinOnePlan(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plan.json")
	got := make([]int, 8)
	var racers sync.WaitGroup
	for i := range got {
		racers.Go(func() {
			var err error
			if got[i], err = Pin(path, i+1); err != nil {
				t.Error(err)
			}
		})
	}
	if racers.Wait(); got[0] == 0 || slices.Min(got) != slices.Max(got) {
		t.Errorf("plans %v", got)
	}
}

func TestMismatchHidesTheSeed(t *testing.T) {
	type plan map[string]string
	must(t, Mismatch(plan{"n": "4"}, plan{"n": "4"}))
	err := Mismatch(plan{"n": "4", "seed": "a"}, plan{"m": "1", "n": "8", "seed": "b"})
	if want := `it has m unset, not "1"; n "4", not "8"; another seed`; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

// Whatever a file holds, the reader must survive it and still find an intact record on the next line.
func FuzzRead(f *testing.F) {
	intact := Record{Key{"n=8", 3}, Result{"done", map[string]float64{"x": 0.5}, "a\nb"}}
	line, err := intact.appendLine(nil)
	must(f, err)
	f.Add(line)
	f.Add(line[:len(line)-10])
	f.Add([]byte("p\t-1\t\tx=\t\""))
	f.Fuzz(func(t *testing.T, data []byte) {
		var last Record
		file := slices.Concat([]byte(header+"\n"), data, []byte("\n"), line)
		_, err := readLines(bytes.NewReader(file), func(r Record) { last = r })
		if err != nil || !reflect.DeepEqual(last, intact) {
			t.Fatalf("last record %v, error %v", last, err)
		}
		// The fuzzer cannot guess a checksum, so the fields are tried without one.
		if r, ok := parseFields(string(data)); ok && (r.Trial < 0 || r.Trial >= MaxTrials) {
			t.Fatalf("accepted trial %d", r.Trial)
		}
	})
}
