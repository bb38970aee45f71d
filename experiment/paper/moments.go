package paper

import (
	"fmt"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/chart"
	"github.com/quietplant/quietplant/theory"
)

func (r *run) fig2() {
	panel := func(title string, rules ...string) chart.Panel {
		p := momentPanel(title, "second-moment entropy s_2nd(t)")
		for i, name := range rules {
			rule := csp.MustParseRule(name)
			l := theory.Phases(rule).Regular.Satisfiable
			p.Series = append(p.Series, momentCurves(name, chart.Colour(i+1), rule, l, 0)...)
		}
		return withStyleKey(p)
	}
	r.writeFigure(
		panel("K-in-2K at l_s", "2-in-4", "3-in-6", "4-in-8", "5-in-10"),
		panel("1-in-K at l_s", "1-in-3", "1-in-4", "1-in-5", "1-in-6"))
}

func (r *run) fig3() {
	rule := csp.MustParseRule("4-in-8")
	title := fmt.Sprintf("Planted 4-in-8 on regular graphs (l_s = %.3f)", theory.Phases(rule).Regular.Satisfiable)
	p := momentPanel(title, "planted first-moment entropy")
	for i, l := range []float64{3, 4, 5, 6} {
		curves := momentCurves(fmt.Sprint("L = ", l), chart.Colour(i+1), rule, l, theory.RegularEntropy(rule, l))
		p.Series = append(p.Series, curves...)
	}
	r.writeFigure(withStyleKey(p))
}

func momentPanel(title, label string) chart.Panel {
	return chart.Panel{Title: title, X: chart.Axis{Label: "overlap t", Max: 1}, Y: chart.Axis{Label: label}}
}

func withStyleKey(p chart.Panel) chart.Panel {
	p.Series = append(p.Series,
		chart.Series{Name: "eq. 19", Style: chart.Solid, Colour: chart.Black},
		chart.Series{Name: "true curve", Style: chart.Dashed, Colour: chart.Black})
	return p
}

// momentCurves gives eq. 19, which the paper plots, and the true curve under it, each less an offset (eq. 22).
func momentCurves(name string, colour chart.Colour, rule csp.Rule, l, offset float64) []chart.Series {
	sample := func(f func(float64) float64) []chart.Point { return chart.Curve(f, 0, 1, 400) }
	bound := func(t float64) float64 {
		entropy, _ := theory.SecondMomentBound(rule, l, t) // the rules here all allow one sum
		return entropy - offset
	}
	truth := func(t float64) float64 { return theory.RegularSecondMoment(rule, l, t) - offset }
	return []chart.Series{
		{Name: name, Style: chart.Solid, Colour: colour},
		{Name: name + ", eq. 19", Points: sample(bound), Style: chart.Solid, Colour: colour, Unlisted: true},
		{Name: name + ", true", Points: sample(truth), Style: chart.Dashed, Colour: colour, Unlisted: true},
	}
}
