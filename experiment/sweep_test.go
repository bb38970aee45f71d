package experiment

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/theory"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func specOf(measure Measure, trials int, sizes []int, degrees ...string) Spec {
	spec := Spec{Rule: csp.MustParseRule("2-in-4"), Sizes: sizes, Measure: measure, Trials: trials, Seed: "test"}
	for _, text := range degrees {
		spec.Degrees = append(spec.Degrees, must(theory.ParseDegrees(text)))
	}
	return spec
}

func summarise(t *testing.T, spec Spec) *Summary {
	t.Helper()
	summary, err := Run(t.Context(), t.TempDir(), spec, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// untimed prints every bit of a row but its timings.
func untimed(rows ...Row) (text string) {
	for _, row := range rows {
		estimates := maps.Clone(row.Estimates)
		maps.DeleteFunc(estimates, func(name string, _ Estimate) bool { return strings.Contains(name, "seconds") })
		text += fmt.Sprintln(row.name(), row.Trials, row.Missing, row.OutOfBudget, estimates)
	}
	return text
}

func TestResultsDependOnlyOnSeedPointAndNumber(t *testing.T) {
	for _, measure := range []Measure{
		&Count{}, &BP{MaxSweeps: 30}, &Solve{Method: "walk", MaxSweeps: 30}, &Reconstruct{Erased: 0.9, Population: 10},
	} {
		spec := specOf(measure, 12, []int{16, 24}, "3", "poisson:2.7")
		want := summarise(t, spec)
		sweep := must(Create(t.TempDir(), spec))
		ctx, cancel := context.WithCancel(t.Context())
		err := sweep.Run(ctx, Options{Shard: Shard{1, 2}, Threads: 1, Progress: func(done, _ int) {
			if done == 5 {
				cancel()
			}
		}})
		if trials, missing, _ := must(sweep.Summary()).Totals(); !errors.Is(err, context.Canceled) || trials != 5 {
			t.Fatalf("interrupted with %d trials, %d missing and error %v", trials, missing, err)
		}
		for _, index := range []int{2, 0, 1} {
			must(0, sweep.Run(t.Context(), Options{Shard: Shard{index, 3}, Threads: 1 + index}))
		}
		if got := untimed(must(sweep.Summary()).Rows...); got != untimed(want.Rows...) {
			t.Errorf("%s in shards:\n%swhole:\n%s", measure.Name(), got, untimed(want.Rows...))
		}
		spec = specOf(measure, 12, []int{24}, "3")
		if got := untimed(summarise(t, spec).Rows...); got != untimed(want.Rows[3]) {
			t.Errorf("%s alone:\n%sin a grid:\n%s", measure.Name(), got, untimed(want.Rows[3]))
		}
		spec.Seed = "other"
		if untimed(summarise(t, spec).Rows...) == untimed(want.Rows[3]) {
			t.Errorf("%s ignores the seed", measure.Name())
		}
	}
}

func TestShardsAreEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		points, trials := rapid.IntRange(1, 40).Draw(t, "points"), rapid.IntRange(1, 40).Draw(t, "trials")
		load := make([]int, rapid.IntRange(1, 100).Draw(t, "shards"))
		for point := range points {
			for trial := range trials {
				load[shardOf(point, points, trial, len(load))]++
			}
		}
		if slices.Max(load)-slices.Min(load) > 1 {
			t.Fatalf("loads %v", load)
		}
	})
}

func TestShardsThatStartTogetherShareAFreshSeed(t *testing.T) {
	spec := specOf(&Count{}, 1, []int{16}, "3")
	spec.Seed = ""
	dir, seeds := filepath.Join(t.TempDir(), "new"), make([]string, 8)
	var shards sync.WaitGroup
	for i := range seeds {
		shards.Go(func() { seeds[i] = must(Create(dir, spec)).Spec().Seed })
	}
	shards.Wait()
	if other := must(Create(t.TempDir(), spec)).Spec().Seed; len(slices.Compact(seeds)) != 1 || other == seeds[0] {
		t.Errorf("seeds %q, and elsewhere %q", seeds, other)
	}
}

func TestOtherParametersAreRefused(t *testing.T) {
	dir, base := t.TempDir(), specOf(&BP{}, 1, []int{16}, "3")
	must(Create(dir, base))
	for name, change := range map[string]func(*Spec){
		"problem": func(s *Spec) { s.Rule = csp.MustParseRule("1-in-4") },
		"sizes":   func(s *Spec) { s.Sizes = []int{20} },
		"degrees": func(s *Spec) { s.Degrees = []theory.Degrees{must(theory.Poisson(3))} },
		"random":  func(s *Spec) { s.Random = true },
		"measure": func(s *Spec) { s.Measure = &Count{} },
		"options": func(s *Spec) { s.Measure = &BP{Start: "planted"} },
		"timeout": func(s *Spec) { s.Timeout = time.Second },
		"seed":    func(s *Spec) { s.Seed = "other" },
	} {
		spec := base
		spec.Trials = 9
		change(&spec)
		if _, err := Create(dir, spec); !errors.Is(err, ErrOtherSweep) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if trials := must(Open(dir)).Spec().Trials; trials != 1 {
		t.Errorf("a refused request left %d trials", trials)
	}
	base.Measure = &BP{Start: "Random", MaxSweeps: 2000}
	must(Create(dir, base))
}

// The fixture was written by the first release, with a torn line and an extension. It must never be regenerated.
func TestFolderOfFormat1(t *testing.T) {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS("testdata/format1")))
	sweep := must(Open(dir))
	summary := must(sweep.Summary())
	if trials, missing, _ := summary.Totals(); trials != 14 || missing != 6 {
		t.Errorf("%d trials and %d missing", trials, missing)
	}
	must(summary.Report(dir, ReportOptions{}))
	got, want := must(os.ReadFile(filepath.Join(dir, summaryFile))), must(os.ReadFile("testdata/format1/summary.csv"))
	if !slices.Equal(strings.Fields(string(got)), strings.Fields(string(want))) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	must(0, sweep.Run(t.Context(), Options{}))
	if trials, missing, _ := must(sweep.Summary()).Totals(); trials != 20 || missing != 0 {
		t.Errorf("resumed, it has %d trials and %d missing", trials, missing)
	}
	// Another derivation would silently give a resumed sweep other trials.
	seed := sweep.trial(journal.Key{Point: "n=16 degrees=3", Trial: 2}).seed
	if seed != "43c780c4556e6675e4ed42966519cd8b" {
		t.Errorf("the trial's seed is %s", seed)
	}
}

func TestFolderOfALaterRelease(t *testing.T) {
	for field, want := range map[string]string{"format": "newer quietplant", "generator": "not continued"} {
		dir, plan := t.TempDir(), string(must(os.ReadFile("testdata/format1/sweep.json")))
		plan = strings.Replace(plan, field+`": 1`, field+`": 99`, 1)
		must(0, os.WriteFile(filepath.Join(dir, planFile), []byte(plan), 0o600))
		sweep, err := Open(dir)
		if err == nil {
			err = sweep.Run(t.Context(), Options{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", field, err)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "@x": "'@x", "-q": "'-q", "a=b": "a=b", "": ""} {
		if got := textCell(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, slurm := range []Slurm{{Sbatch: []string{"-c1\nrm x"}}, {Sbatch: []string{"job.sh"}}} {
		if slurm.Shards = 1; slurm.Check(".") == nil {
			t.Errorf("accepted %q", slurm.Sbatch)
		}
	}
}
