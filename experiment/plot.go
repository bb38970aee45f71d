package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/quietplant/quietplant/internal/chart"
	"github.com/quietplant/quietplant/theory"
)

// maxSeries is as many curves as can be told apart. A larger grid shows that many, evenly picked.
const maxSeries = 6

// plot draws a quantity against the degree. It draws it against the size if there is only one degree, and
// also if it scales with that.
func (s *Summary) plot(q quantity, marks []chart.Mark, out *reportFolder) {
	manyDegrees, manySizes := len(s.Spec.Degrees) > 1, len(s.Spec.Sizes) > 1
	name := q.name
	if manyDegrees || !manySizes {
		out.figure(name, s.figure(s.againstDegree(q, marks)))
		name += "_by_size"
	}
	if manySizes && (q.log || !manyDegrees) {
		out.figure(name, s.figure(s.againstSize(q)))
	}
}

// figure titles the panels with what was swept, and with what a picture alone would hide.
func (s *Summary) figure(panels ...chart.Panel) chart.Figure {
	title := "Planted " + s.Spec.Rule.String()
	if s.Spec.Random {
		title = "Random " + s.Spec.Rule.String()
	}
	title += fmt.Sprintf(", %d trials a point", s.Spec.Trials)
	_, missing, overBudget := s.Totals()
	switch {
	case missing > 0 && overBudget > 0:
		title += fmt.Sprintf(" (%d missing, %d out of budget)", missing, overBudget)
	case missing > 0:
		title += fmt.Sprintf(" (%d missing in all)", missing)
	case overBudget > 0:
		title += fmt.Sprintf(" (%d out of budget in all)", overBudget)
	}
	return chart.Figure{Title: title, Panels: panels}
}

func (s *Summary) againstDegree(q quantity, marks []chart.Mark) chart.Panel {
	regular, poisson := s.family()
	panel := chart.Panel{X: chart.Axis{Label: "mean degree"}, Y: chart.Axis{Label: q.label, Log: q.log}, Marks: marks}
	switch {
	case regular:
		panel.X.Label = "degree"
	case poisson:
		panel.X.Label = "mean degree (truncated Poisson)"
	}
	for _, size := range spread(s.Spec.Sizes) {
		panel.Series = append(panel.Series, s.series(q,
			func(row Row) bool { return slices.Contains(row.Asked, size) },
			func(row Row) float64 { return row.Degrees.Mean() }, s.sizeLabel)...)
	}
	if q.limit == nil {
		return panel
	}
	limit := chart.Series{Name: "theory, N → ∞", Style: chart.Dashed, Colour: chart.Black}
	for _, degrees := range s.Spec.Degrees {
		limit.Points = append(limit.Points, chart.Point{X: degrees.Mean(), Y: q.limit(s.Spec.Rule, degrees)})
	}
	if first, last := limit.Points[0].X, limit.Points[len(limit.Points)-1].X; poisson && first < last {
		limit.Points = chart.Curve(func(mean float64) float64 {
			degrees, _ := theory.Poisson(max(first, min(mean, last)))
			return q.limit(s.Spec.Rule, degrees)
		}, first, last, 200)
	} else {
		limit.Style = chart.Markers
	}
	if slices.ContainsFunc(limit.Points, func(p chart.Point) bool { return !math.IsNaN(p.Y) }) {
		panel.Series = append(panel.Series, limit)
	}
	return panel
}

func (s *Summary) againstSize(q quantity) chart.Panel {
	panel := chart.Panel{X: chart.Axis{Label: sizeNameOf(s.Spec.Measure)}, Y: chart.Axis{Label: q.label, Log: q.log}}
	for _, degrees := range spread(s.Spec.Degrees) {
		text := degrees.String()
		panel.Series = append(panel.Series, s.series(q,
			func(row Row) bool { return row.Degrees.String() == text },
			func(row Row) float64 { return float64(row.N) },
			func([]Row) string { return degrees.Describe() })...)
	}
	if q.limit == nil || len(s.Spec.Degrees) > 1 {
		return panel
	}
	if y := q.limit(s.Spec.Rule, s.Spec.Degrees[0]); !math.IsNaN(y) {
		ends := []chart.Point{{X: float64(s.Rows[0].N), Y: y}, {X: float64(s.Rows[len(s.Rows)-1].N), Y: y}}
		panel.Series = append(panel.Series,
			chart.Series{Name: "theory, N → ∞", Points: ends, Style: chart.Dashed, Colour: chart.Black})
	}
	return panel
}

// series gives a curve through the chosen rows for each variant.
func (s *Summary) series(q quantity, chosen func(Row) bool, x func(Row) float64, name func([]Row) string,
) []chart.Series {
	var all []chart.Series
	_, variants := variantsOf(s.Spec.Measure)
	for _, variant := range variants {
		rows := slices.DeleteFunc(slices.Clone(s.Rows), func(row Row) bool { return row.Variant != variant || !chosen(row) })
		series := chart.Series{Name: name(rows)}
		if variant != "" {
			series.Name = variant + ", " + series.Name
		}
		for _, row := range rows {
			e := row.Estimates[q.name]
			series.Points = append(series.Points, chart.Point{X: x(row), Y: e.Value, Low: e.Low, High: e.High})
		}
		all = append(all, series)
	}
	return all
}

// sizeLabel gives the true sizes, which may differ from one degree to the next.
func (s *Summary) sizeLabel(rows []Row) string {
	least, most := math.MaxInt, 0
	for _, row := range rows {
		least, most = min(least, row.N), max(most, row.N)
	}
	if least < most {
		return fmt.Sprintf("%s = %d to %d", sizeNameOf(s.Spec.Measure), least, most)
	}
	return fmt.Sprintf("%s = %d", sizeNameOf(s.Spec.Measure), least)
}

// family reports whether all the graphs are regular, or all Poisson.
func (s *Summary) family() (regular, poisson bool) {
	regular, poisson = true, true
	for _, degrees := range s.Spec.Degrees {
		_, isRegular := degrees.Regular()
		_, isPoisson := degrees.Poisson()
		regular, poisson = regular && isRegular, poisson && isPoisson
	}
	return regular, poisson
}

// thresholds marks those that lie among or near the sweep's degrees.
func (s *Summary) thresholds() []chart.Mark {
	regular, poisson := s.family()
	if !regular && !poisson {
		return nil
	}
	diagram := theory.Phases(s.Spec.Rule)
	t := diagram.Poisson
	if regular {
		t = diagram.Regular
	}
	first, last := s.Spec.Degrees[0].Mean(), s.Spec.Degrees[len(s.Spec.Degrees)-1].Mean()
	near := (last - first) / 3
	if first == last {
		near = 1
	}
	var marks []chart.Mark
	for _, m := range []chart.Mark{
		{X: t.Dynamic, Label: "l_d"}, {X: t.Satisfiable, Label: "l_s"}, {X: t.Spinodal, Label: "l_l"},
	} {
		if m.X >= first-near && m.X <= last+near {
			marks = append(marks, chart.Mark{X: m.X, Label: fmt.Sprintf("%s = %.4g", m.Label, m.X)})
		}
	}
	return marks
}

func spread[T int | theory.Degrees](all []T) []T {
	if len(all) <= maxSeries {
		return all
	}
	picked := make([]T, maxSeries)
	for i := range picked {
		picked[i] = all[i*(len(all)-1)/(maxSeries-1)]
	}
	return picked
}
