package experiment

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/quietplant/quietplant/internal/journal"
)

// sampleOf has a column "x", and then some trials that ran out of budget without a value.
func sampleOf(values []float64, undecided int) *sample {
	var s sample
	for i := range len(values) + undecided {
		record := journal.Record{Key: journal.Key{Trial: i}, Result: journal.Result{Outcome: outOfBudget}}
		if i < len(values) {
			record.Result = journal.Result{Outcome: finished, Values: map[string]float64{"x": values[i]}}
		}
		s.add(record)
	}
	return &s
}

func upTo(n int) (values []float64) {
	for i := range n {
		values = append(values, float64(i+1))
	}
	return values
}

func TestEstimatesAgainstTextbookValues(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, c := range map[string]struct{ got, want Estimate }{
		// With 9 degrees of freedom Student's quantile is 2.262.
		"mean": {mean("x", 0, 99)(sampleOf(upTo(10), 0)), Estimate{5.5, 3.3341, 7.6659}},
		// The sign test's tables give the ranks 40 and 61 of 100, 1 and 6 of 6, and nothing for 5.
		"median of 100": {median("x")(sampleOf(upTo(100), 0)), Estimate{50.5, 40, 61}},
		"median of 6":   {median("x")(sampleOf(upTo(6), 0)), Estimate{3.5, 1, 6}},
		"median of 5":   {median("x")(sampleOf(upTo(5), 0)), Estimate{3, 0, inf}},
		// Of 20 values at most 1 lies below the first quartile with probability 0.024, and at least 10 with 0.014.
		"quartile of 20":  {rankQuantile(upTo(20), 0.25), Estimate{5.75, 2, 10}},
		"quartile of 4":   {rankQuantile(upTo(4), 0.75), Estimate{3.25, 1, inf}},
		"censored median": {median("x")(sampleOf(upTo(40), 60)), Estimate{nan, 0, inf}},
		"share":           {share("x")(sampleOf([]float64{1, 1, 0, 0, 0, 0, 0, 0, 0, 0}, 0)), Estimate{0.2, 0.0567, 0.5098}},
		"undecided share": {share("x")(sampleOf([]float64{1, 1}, 8)), Estimate{nan, 0.0567, 1}},
		"undecided mean":  {mean("x", 0, 1)(sampleOf(nil, 3)), Estimate{nan, 0, 1}},
		"nothing":         {mean("x", 0, 1)(sampleOf(nil, 0)), Estimate{nan, nan, nan}},
	} {
		same := func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-4 || math.IsNaN(a) && math.IsNaN(b) }
		if !same(c.got.Value, c.want.Value) || !same(c.got.Low, c.want.Low) || !same(c.got.High, c.want.High) {
			t.Errorf("%s: %v, want %v", name, c.got, c.want)
		}
	}
}

// However the budget picks its victims, the interval must hold the value that a run without a budget gives.
func TestIntervalsCoverUndecidedTrials(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bits := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1}), 1, 80).Draw(t, "values")
		cut := rapid.IntRange(0, len(bits)).Draw(t, "finished")
		for i, estimate := range []func(*sample) Estimate{share("x"), mean("x", 0, 1), median("x")} {
			whole, part := estimate(sampleOf(bits, 0)), estimate(sampleOf(bits[:cut], len(bits)-cut))
			if !(part.Low <= whole.Value && whole.Value <= part.High) || part.Value < part.Low || part.Value > part.High {
				t.Fatalf("estimate %d: %v with a budget, %v without", i, part, whole)
			}
		}
	})
}
