package paper

import (
	"fmt"
	"math"

	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/internal/chart"
	"github.com/quietplant/quietplant/theory"
)

func (r *run) fig4() {
	means := []float64{2.6, 2.7, 2.8, 2.9, 3, 3.1, 3.2, 3.3, 3.4, 3.5, 3.6}
	spec := func(sizes ...int) experiment.Spec {
		return experiment.Spec{Sizes: sizes, Trials: r.options.Trials, Measure: &experiment.Count{}}
	}
	small := r.sweep("fig4", means, spec(25, 50, 100))
	large := r.sweep("fig4-large", means[2:], spec(150)) // at lower degrees its solutions are too many to count
	if r.err != nil {
		return
	}
	threshold := theory.Phases(twoInFour()).Poisson.Satisfiable
	mark := chart.Mark{X: threshold, Label: fmt.Sprintf("l_s = %.3f", threshold)}
	panel := func(column, label string, limit func(theory.Verdict) float64) chart.Panel {
		p := measuredPanel(column, label, mark, small, large)
		at := func(mean float64) float64 { return limit(theory.Assess(twoInFour(), poisson(mean))) }
		const step = 1e-6 // across the jump
		points := append(chart.Curve(at, means[0], threshold-step, 10),
			chart.Curve(at, threshold+step, means[len(means)-1], 40)...)
		p.Series = append(p.Series, chart.Series{Name: "N → ∞", Points: points, Style: chart.Solid, Colour: chart.Black})
		return p
	}
	single := panel("single", "probability of a single pair",
		func(v theory.Verdict) float64 { return v.SingleProbability })
	single.Y.Min, single.Y.Max = -0.03, 1.03
	r.writeFigure(single, panel("entropy", "entropy, ln(solutions) / N",
		func(v theory.Verdict) float64 { return math.Max(v.Entropy, 0) }))
}

func (r *run) fig5() {
	// The damping and the stopping rule are the paper's. The order of updates is bp's batched one, as the paper's
	// random order would take some twenty times as long.
	summary := r.sweep("fig5", []float64{3, 3.1, 3.2, 3.3, 3.35, 3.4, 3.45, 3.5, 3.55, 3.6, 3.7, 3.8, 4}, experiment.Spec{
		Sizes: []int{200, 600, 2000}, Trials: r.options.Trials, Measure: &experiment.BP{Tolerance: 2e-3, MaxSweeps: 500},
	})
	if r.err != nil {
		return
	}
	r.Caveats = summary.Caveats()
	threshold := theory.Phases(twoInFour()).Poisson.Spinodal
	mark := chart.Mark{X: threshold, Label: fmt.Sprintf("l_l = %.3f", threshold)}
	r.writeFigure(
		measuredPanel("success", "probability of finding the planted pair", mark, summary),
		measuredPanel("median_sweeps", "median sweeps to converge", mark, summary))
}

// measuredPanel draws a column against the mean degree, with a series for each size.
func measuredPanel(column, label string, mark chart.Mark, summaries ...*experiment.Summary) chart.Panel {
	p := chart.Panel{X: chart.Axis{Label: "mean degree"}, Y: chart.Axis{Label: label}, Marks: []chart.Mark{mark}}
	for _, summary := range summaries {
		for _, size := range summary.Spec.Sizes {
			series := chart.Series{Name: fmt.Sprint("N = ", size)}
			for _, row := range summary.Rows {
				if e := row.Estimates[column]; row.Asked[0] == size {
					series.Points = append(series.Points, chart.Point{X: row.Degrees.Mean(), Y: e.Value, Low: e.Low, High: e.High})
				}
			}
			p.Series = append(p.Series, series)
		}
	}
	return p
}
