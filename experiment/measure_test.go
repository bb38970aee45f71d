package experiment

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/quantum"
)

func wantWithin(t *testing.T, row Row, column string, least, most float64) {
	t.Helper()
	if got := row.Estimates[column]; !(got.Value >= least && got.Value <= most) {
		t.Errorf("%s at %s is %v, want %v to %v", column, row.name(), got, least, most)
	}
}

func TestCountAndSolveAgainstBruteForce(t *testing.T) {
	for _, rule := range []string{"2-in-4", "1-in-3"} {
		for _, random := range []bool{false, true} {
			spec := specOf(&Count{}, 1, []int{12}, "3")
			spec.Rule, spec.Random = csp.MustParseRule(rule), random
			for number := range 20 {
				job := trial{Spec: spec.ensemble(Point{N: 12, Degrees: spec.Degrees[0]}), seed: string(rune('a' + number))}
				in, _, err := job.instance(t.Context())
				solutions := float64(len(testenv.BruteForce(must(in, err))))
				counted := must(new(Count).run(t.Context(), job)).Values
				solved := must(new(Solve).run(t.Context(), job)).Values
				single := rule == "2-in-4" && solutions == 2 || solutions == 1
				if counted["single"] != bit(single) || solved["satisfiable"] != bit(solutions > 0) ||
					math.Abs(math.Exp(12*counted["entropy"])-max(1, solutions)) > 1e-9 {
					t.Errorf("%s has %v solutions, but counting gave %v and solving %v", rule, solutions, counted, solved)
				}
			}
		}
	}
}

func TestLogarithmOfAHugeCount(t *testing.T) {
	if got := logarithm(new(big.Int).Lsh(big.NewInt(3), 5000)); math.Abs(got-math.Log(3)-5000*math.Ln2) > 1e-9 {
		t.Error(got)
	}
}

func TestBPOnEitherSideOfTheSpinodal(t *testing.T) {
	for _, measure := range []*BP{{}, {Paper: true}} {
		rows := summarise(t, specOf(measure, 4, []int{1000}, "poisson:3", "poisson:4.2")).Rows
		wantWithin(t, rows[0], "success", 0, 0)
		wantWithin(t, rows[0], "overlap", 0.5, 0.6)
		wantWithin(t, rows[1], "success", 1, 1)
	}
	wantWithin(t, summarise(t, specOf(&BP{Start: "planted"}, 4, []int{1000}, "3")).Rows[0], "success", 1, 1)
}

func TestSolveTellsGivingUpFromRunningOut(t *testing.T) {
	rows := summarise(t, specOf(&Solve{Method: "BP"}, 4, []int{1000}, "3", "5")).Rows
	wantWithin(t, rows[0], "success", 0, 0)
	wantWithin(t, rows[1], "success", 1, 1)
	if cost := rows[0].Estimates["median_sweeps"]; rows[0].OutOfBudget != 0 || !math.IsNaN(cost.Value) {
		t.Errorf("%d out of budget, and a cost of %v", rows[0].OutOfBudget, cost)
	}
	row := summarise(t, specOf(&Solve{Method: "walk", MaxSweeps: 1}, 4, []int{1000}, "3")).Rows[0]
	if row.OutOfBudget != 4 {
		t.Errorf("%d out of budget", row.OutOfBudget)
	}
}

// Table 3 has l_d = 2.513.
func TestReconstructionSurvivesNoiseAboveTheDynamicThreshold(t *testing.T) {
	measure := &Reconstruct{Noise: 0.001, Population: 300}
	rows := summarise(t, specOf(measure, 2, []int{60}, "poisson:2.2", "poisson:3")).Rows
	wantWithin(t, rows[0], "information", -0.05, 0.05)
	wantWithin(t, rows[1], "information", 0.95, 1)
}

// Most instances of this size have several pairs of solutions, and so a gap of 0 at s = 1.
func TestGapUsesUniqueInstances(t *testing.T) {
	row := summarise(t, specOf(&Gap{}, 12, []int{12}, "3")).Rows[0]
	least, latest := slices.Min(row.sample.column("gap")), slices.Max(row.sample.column("s"))
	if !(least > 0 && latest < 1) {
		t.Errorf("a gap of %v, or one at s = %v", least, latest)
	}
	wantWithin(t, row, "median_gap", 0.01, 2)
	if _, err := Create(t.TempDir(), specOf(&Gap{}, 1, []int{12, 48}, "3")); !errors.Is(err, quantum.ErrTooLarge) {
		t.Errorf("N = 48 gave %v", err)
	}
	spec := specOf(&Gap{}, 1, nil)
	if small, large := new(Gap).threads(spec, 8, 64), new(Gap).threads(spec, 30, 64); small != 64 || large > 4 {
		t.Errorf("of 64 threads, %d at N = 8 and %d at N = 30", small, large)
	}
}

func TestTimeoutsAreCountedAndGiveNoValue(t *testing.T) {
	for _, measure := range []Measure{&Count{}, &Solve{}, &BP{Tolerance: -1, MaxSweeps: 1 << 30}} {
		spec := specOf(measure, 3, []int{1200}, "3")
		spec.Timeout = time.Millisecond
		summary := summarise(t, spec)
		row := summary.Rows[0]
		if row.Trials != 3 || row.OutOfBudget != 3 || len(summary.Caveats()) == 0 {
			t.Errorf("%s: %s", measure.Name(), untimed(row))
		}
		for name, e := range row.Estimates {
			if failure := measure.Name() == "solve" && name == "success"; !failure && !math.IsNaN(e.Value) {
				t.Errorf("%s: %s is %v", measure.Name(), name, e)
			}
		}
	}
}

func TestTheCallersDeadlineIsNoTrialsBudget(t *testing.T) {
	sweep := must(Create(t.TempDir(), specOf(&Count{}, 3, []int{1200}, "3")))
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	err := sweep.Run(ctx, Options{})
	if trials, _, _ := must(sweep.Summary()).Totals(); err == nil || trials != 0 {
		t.Errorf("%d trials recorded, error %v", trials, err)
	}
}
