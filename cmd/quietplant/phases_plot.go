package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/quietplant/quietplant/internal/chart"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/theory"
)

func (r phasesResult) plot(path string, force bool) error {
	format, err := chart.FormatOf(path)
	if err != nil {
		return err
	}
	figure := chart.Figure{Title: "Planted " + r.Name, Panels: []chart.Panel{r.regularPanel()}}
	if !math.IsNaN(r.diagram.Poisson.Dynamic) {
		figure.Panels = append(figure.Panels, r.poissonPanel())
	}
	if r.Point != nil {
		panel := &figure.Panels[len(figure.Panels)-1]
		if _, regular := r.Point.Degrees.Regular(); regular {
			panel = &figure.Panels[0]
		}
		panel.Series = append(panel.Series, chart.Series{
			Name: r.Point.Degrees.Describe(), Style: chart.Markers, Colour: chart.Red,
			Points: []chart.Point{{X: r.Point.Degrees.Mean(), Y: r.Point.Entropy}},
		})
	}
	return files.Write(path, files.Options{Force: force}, func(w io.Writer) error { return figure.Write(w, format) })
}

// lastDegree ends a panel past l_l, unless that is so far out that the rest would be squeezed.
func (r phasesResult) lastDegree(t theory.Thresholds) float64 {
	last := float64(r.K) + 2
	if t.Spinodal < 12*last {
		last = max(min(last, t.Spinodal+2), 1.1*t.Spinodal)
	}
	if t.LosesBalance() && t.BalanceLost < 3*last {
		last = max(last, 1.1*t.BalanceLost)
	}
	if r.Point != nil {
		last = max(last, 1.05*r.Point.Degrees.Mean())
	}
	return min(math.Ceil(last), theory.MaxDegree)
}

func (r phasesResult) regularPanel() chart.Panel {
	t := r.diagram.Regular
	last := r.lastDegree(t)
	entropy := func(l float64) float64 { return theory.RegularEntropy(r.rule, l) }
	panel := phasesPanel("Regular graphs", "degree", t, chart.Curve(entropy, 2, last, 200))
	panel.X.Min, panel.X.Max = 1.5, last+0.5
	if last <= 20 {
		integers := chart.Curve(entropy, 2, last, int(last)-2)
		panel.Series = append(panel.Series, chart.Series{Points: integers, Style: chart.Markers, Colour: chart.Black})
	}
	for l := 2; l <= int(last); l++ {
		phasesShade(&panel, float64(l)-0.5, float64(l)+0.5, theory.Assess(r.rule, phasesRegularDegrees(l)))
	}
	return panel
}

func (r phasesResult) poissonPanel() chart.Panel {
	t := r.diagram.Poisson
	last := r.lastDegree(t)
	at := func(mean float64) theory.Degrees {
		degrees, _ := theory.Poisson(mean) // from 2 to last, so in range
		return degrees
	}
	entropy := func(mean float64) float64 { return theory.AnnealedEntropy(r.rule, at(mean)) }
	panel := phasesPanel("Truncated Poisson graphs", "mean degree", t, chart.Curve(entropy, 2, last, 60))
	panel.X.Min, panel.X.Max = 2, last
	edges := []float64{2, t.Dynamic, t.Satisfiable, t.Spinodal, t.BalanceLost, float64(r.K), last}
	edges = slices.DeleteFunc(edges, func(edge float64) bool { return !(edge <= last) })
	slices.Sort(edges)
	for i, to := range edges[1:] {
		if from := edges[i]; to-from > 1e-5 {
			phasesShade(&panel, from, to, theory.Assess(r.rule, at((from+to)/2)))
		}
	}
	return panel
}

func phasesPanel(title, label string, t theory.Thresholds, entropy []chart.Point) chart.Panel {
	if !math.IsNaN(t.Spinodal) && t.Spinodal > entropy[len(entropy)-1].X {
		title += fmt.Sprintf(" (l_l: %s)", phasesFormat(t.Spinodal, 1))
	}
	return chart.Panel{
		Title: title, X: chart.Axis{Label: label}, Y: chart.Axis{Label: "annealed entropy per variable"},
		Series: []chart.Series{{Points: entropy, Style: chart.Solid, Colour: chart.Black}},
		Marks:  []chart.Mark{{X: t.Dynamic, Label: "l_d"}, {X: t.Satisfiable, Label: "l_s"}, {X: t.Spinodal, Label: "l_l"}},
	}
}

// phasesShade colours a range by its verdict, and joins it to the band before if they agree.
func phasesShade(panel *chart.Panel, from, to float64, v theory.Verdict) {
	band := map[theory.Phase]chart.Band{
		theory.PhaseTrivial:       {Name: "trivial solution", Colour: chart.Green},
		theory.PhaseNotLocked:     {Name: "not locked", Colour: chart.Grey},
		theory.PhaseNotFactorized: {Name: "no quiet planting", Colour: chart.Grey},
		theory.PhaseUnknown:       {Name: "unknown", Colour: chart.Grey},
		theory.PhaseSparse:        {Name: "easy: reinforced BP", Colour: chart.Green},
		theory.PhaseHard:          {Name: "hard, one or few solutions", Colour: chart.Red},
		theory.PhaseLinear:        {Name: "easy: linear algebra", Colour: chart.Purple},
		theory.PhaseMarginal:      {Name: "marginal", Colour: chart.Grey},
		theory.PhaseDense:         {Name: "easy: BP", Colour: chart.Blue},
	}[v.Phase]
	if v.Hard && v.Solutions == theory.SolutionsMany {
		band = chart.Band{Name: "hard, many solutions", Colour: chart.Orange}
	}
	if last := len(panel.Bands) - 1; last >= 0 && panel.Bands[last].Name == band.Name {
		panel.Bands[last].To = to
		return
	}
	band.From, band.To = from, to
	panel.Bands = append(panel.Bands, band)
}
