//go:build unix

package experiment

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/theory"
)

func solverSpec(commands ...string) Spec {
	degrees, _ := theory.Regular(3)
	return Spec{
		Rule: csp.MustParseRule("2-in-4"), Sizes: []int{20, 40, 60}, Degrees: []theory.Degrees{degrees},
		Measure: &Solver{Commands: commands}, Trials: 5, Timeout: 100 * time.Second,
	}
}

func TestSolversGetTheSameInstances(t *testing.T) {
	dir := t.TempDir()
	logger := func(name string) string {
		return `sh -c 'cksum < "$1" >> "$0"; echo s UNKNOWN' '` + filepath.Join(dir, name) + `' {}`
	}
	spec := solverSpec(logger("a"), logger("b"))
	spec.Trials = 2
	if _, err := Run(t.Context(), filepath.Join(dir, "sweep"), spec, Options{Threads: 1}); err != nil {
		t.Fatal(err)
	}
	a, _ := os.ReadFile(filepath.Join(dir, "a"))
	b, _ := os.ReadFile(filepath.Join(dir, "b"))
	if distinct := slices.Compact(slices.Sorted(strings.Lines(string(a)))); string(a) != string(b) || len(distinct) != 6 {
		t.Errorf("the solvers got\n%sand\n%s", a, b)
	}
}

// The times are 10^(N/20 − 2) times 1 to 5, but for a timeout and a crash at the largest size.
func TestSolverReport(t *testing.T) {
	dir := t.TempDir()
	sweep, err := Create(dir, solverSpec("true"))
	if err != nil {
		t.Fatal(err)
	}
	book, err := journal.Open(journalDir(dir), "test", nil)
	if err != nil {
		t.Fatal(err)
	}
	for key := range sweep.keys(Shard{0, 1}) {
		n := sweep.points[sweep.cells[sweep.cellNamed[key.Point]].point].N
		seconds := math.Pow(10, float64(n)/20-2) * float64(key.Trial+1)
		result := journal.Result{
			Outcome: finished, Values: map[string]float64{"solved": 1, "seconds": seconds, "tts99_seconds": 2 * seconds},
		}
		if n == 60 && key.Trial == 3 {
			result = journal.Result{Outcome: outOfBudget, Values: map[string]float64{"solved": 0, "seconds": 100}}
		} else if n == 60 && key.Trial == 4 {
			result = journal.Result{Outcome: "crash", Values: map[string]float64{"solved": 0}}
		}
		if err := book.Add(journal.Record{Key: key, Result: result}); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.Close(); err != nil {
		t.Fatal(err)
	}
	summary, err := sweep.Summary()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]float64{
		"solved": 3, "solved_share": 0.6, "par2_seconds": (60 + 400) / 5,
		"tts99_seconds_q1": 40, "tts99_seconds_median": 60, "tts99_seconds_q3": math.Inf(1),
	} {
		if got := summary.Rows[2].Estimates[name].Value; got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if got := summary.Caveats(); len(got) != 3 || !strings.HasPrefix(got[2], `1 runs of "true" ended in crash`) {
		t.Errorf("the caveats are %q", got)
	}
	if _, err := summary.Report(dir, ReportOptions{}); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "solvers.csv"))
	table, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(table) != 2 {
		t.Fatalf("%s: %v", text, err)
	}
	cell := func(name string) float64 {
		value, _ := strconv.ParseFloat(table[1][slices.Index(table[0], name)], 64)
		return value
	}
	for name, want := range map[string]float64{
		"solved": 13, "out_of_budget": 1, "crash": 1, "par2_seconds": (1.5 + 15 + 460) / 15,
		"exponent": 0.05, "tts99_exponent": 0.05, "n_per_doubling": 20 * math.Log10(2),
	} {
		if got := cell(name); math.Abs(got-want) > 1e-5 {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if !(cell("exponent_low") < 0.05 && 0.05 < cell("exponent_high")) {
		t.Errorf("the interval misses the exponent: %s", text)
	}
}
