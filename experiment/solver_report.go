package experiment

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/chart"
	"github.com/quietplant/quietplant/internal/stats"
)

func (*Solver) quantities(spec Spec) []quantity {
	return []quantity{
		{name: "solved", estimate: func(s *sample) Estimate {
			return Estimate{float64(s.count(finished)), math.NaN(), math.NaN()}
		}},
		{name: "solved_share", label: "share of the instances solved", estimate: share("solved")},
		{name: "par2_seconds", estimate: func(s *sample) Estimate {
			e := studentMean(penalised(s, "seconds", 2*spec.Timeout.Seconds()))
			return Estimate{e.Value, max(e.Low, 0), min(e.High, 2*spec.Timeout.Seconds())}
		}},
		{name: "tts99_seconds_q1", estimate: ttsQuantile(0.25)},
		{name: "tts99_seconds_median", estimate: ttsQuantile(0.5)},
		{name: "tts99_seconds_q3", estimate: ttsQuantile(0.75)},
		{name: "median_seconds", label: "median seconds to solve", log: true, estimate: medianWithFailures},
	}
}

// penalised gives a column with the penalty for each trial that was not solved.
func penalised(s *sample, name string, penalty float64) []float64 {
	values := slices.Clone(s.column(name))
	for i, outcome := range s.outcomes {
		if outcome != finished {
			values[i] = penalty
		}
	}
	return values
}

// medianWithFailures takes a failed run for one whose time is unknown. Leaving it out would flatter a solver that
// crashes on the hard instances.
func medianWithFailures(s *sample) Estimate {
	undecided := *s
	undecided.outcomes = slices.Clone(s.outcomes)
	for i, outcome := range s.outcomes {
		if outcome != finished {
			undecided.outcomes[i] = outOfBudget
		}
	}
	return median("seconds")(&undecided)
}

// timesToSolution gives each trial's TTS99, or nil if the solver is no sampler.
func timesToSolution(s *sample) []float64 {
	if s.values["tts99_seconds"] == nil {
		return nil
	}
	return slices.DeleteFunc(penalised(s, "tts99_seconds", math.Inf(1)), math.IsNaN)
}

func ttsQuantile(p float64) func(*sample) Estimate {
	return func(s *sample) Estimate {
		times := timesToSolution(s)
		if len(times) == 0 {
			return unknown()
		}
		return rankQuantile(times, p)
	}
}

func (m *Solver) report(s *Summary, out *reportFolder) {
	out.table("solvers.csv", func(yield func([]string) bool) { m.totalLines(s, yield) })
	out.table("failures.csv", func(yield func([]string) bool) { failureLines(s, yield) })
	if slices.ContainsFunc(s.Rows, func(row Row) bool { return row.sample.count(finished) > 0 }) {
		out.figure("cactus", s.figure(m.cactus(s)))
	}
	tts := quantity{name: "tts99_seconds_median", label: "median TTS99 in seconds", log: true}
	if slices.ContainsFunc(s.Rows, func(row Row) bool { return row.Estimates[tts.name].Value < math.Inf(1) }) {
		s.plot(tts, nil, out)
	}
}

// totalLines yields solvers.csv, with a line for each degree and solver.
func (m *Solver) totalLines(s *Summary, yield func([]string) bool) {
	header := []string{"graph", "solver", "trials", "solved", "out_of_budget"}
	for _, failure := range attempt.Failures() {
		header = append(header, string(failure))
	}
	header = append(header, "par2_seconds")
	for _, prefix := range []string{"", "tts99_"} {
		for _, name := range []string{"exponent", "exponent_low", "exponent_high", "intercept", "n_per_doubling"} {
			header = append(header, prefix+name)
		}
	}
	if !yield(header) {
		return
	}
	for _, degrees := range s.Spec.Degrees {
		for _, command := range m.Commands {
			rows := slices.DeleteFunc(slices.Clone(s.Rows), func(row Row) bool {
				return row.Variant != command || row.Degrees.String() != degrees.String()
			})
			if !yield(append([]string{degrees.Describe(), textCell(command)}, totalCells(s, rows)...)) {
				return
			}
		}
	}
}

func totalCells(s *Summary, rows []Row) []string {
	var scores, sizes []float64
	var times, tts [][]float64
	counts := map[string]int{}
	for _, row := range rows {
		scores = append(scores, penalised(&row.sample, "seconds", 2*s.Spec.Timeout.Seconds())...)
		sizes, times = append(sizes, float64(row.N)), append(times, penalised(&row.sample, "seconds", math.Inf(1)))
		tts = append(tts, timesToSolution(&row.sample))
		for _, outcome := range row.sample.outcomes {
			counts[outcome]++
		}
	}
	cells := []string{strconv.Itoa(len(scores)), strconv.Itoa(counts[finished]), strconv.Itoa(counts[outOfBudget])}
	for _, failure := range attempt.Failures() {
		cells = append(cells, strconv.Itoa(counts[string(failure)]))
	}
	return slices.Concat(cells, []string{numberCell(studentMean(scores).Value)}, growthCells(sizes, times),
		growthCells(sizes, tts))
}

// fewestToResample is the trials a size without which a bootstrap interval is far too narrow.
const fewestToResample = 5

// growthCells fits median = 10^(exponent·N + intercept).
func growthCells(sizes []float64, samples [][]float64) []string {
	fit, interval := stats.FitGrowth(sizes, samples)
	few := func(values []float64) bool { return len(values) > 0 && len(values) < fewestToResample }
	if slices.ContainsFunc(samples, few) {
		interval = stats.Interval{Low: math.NaN(), High: math.NaN()}
	}
	doubling := math.NaN()
	if fit.Slope > 0 {
		doubling = math.Log10(2) / fit.Slope
	}
	return []string{
		numberCell(fit.Slope), numberCell(interval.Low), numberCell(interval.High), numberCell(fit.Intercept),
		numberCell(doubling),
	}
}

// failureLines yields failures.csv.
func failureLines(s *Summary, yield func([]string) bool) {
	if !yield(append(s.placeHeader(), "trial", "outcome", "reason")) {
		return
	}
	for _, row := range s.Rows {
		for i, number := range row.sample.numbers {
			outcome := row.sample.outcomes[i]
			if attempt.Outcome(outcome).Failure() &&
				!yield(append(s.place(row), strconv.Itoa(number), outcome, textCell(row.sample.notes[number]))) {
				return
			}
		}
	}
}

// cactus plots each solver's solved instances, of all points, in order of their times.
func (m *Solver) cactus(s *Summary) chart.Panel {
	const fewEnoughToMark = 100
	panel := chart.Panel{X: chart.Axis{Label: "instances solved"}, Y: chart.Axis{Label: "seconds", Log: true}}
	for _, command := range m.Commands {
		var times []float64
		for _, row := range s.Rows {
			if row.Variant == command {
				times = append(times, penalised(&row.sample, "seconds", math.NaN())...)
			}
		}
		trials := len(times)
		times = slices.DeleteFunc(times, math.IsNaN)
		slices.Sort(times)
		series := chart.Series{Name: fmt.Sprintf("%s (%d of %d)", command, len(times), trials)}
		if trials > fewEnoughToMark {
			series.Style = chart.Solid
		}
		for i, seconds := range times {
			series.Points = append(series.Points, chart.Point{X: float64(i + 1), Y: seconds})
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}
