package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Line is y = Intercept + Slope·x.
type Line struct{ Intercept, Slope float64 }

// At is the line's height at x.
func (l Line) At(x float64) float64 { return l.Intercept + l.Slope*x }

// fitLine is the least-squares line. It is NaN without two different x.
func fitLine(x, y []float64) Line {
	if len(x) == 0 || slices.Min(x) == slices.Max(x) {
		return Line{math.NaN(), math.NaN()}
	}
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	return Line{intercept, slope}
}

// FitGrowth fits log10(median) = Intercept + Slope·size, where samples[i] was measured at sizes[i], and gives the
// bootstrap interval of the slope. A size whose median is not finite and positive is left out.
func FitGrowth(sizes []float64, samples [][]float64) (fit Line, slope Interval) {
	fitMedians := func(samples [][]float64) Line {
		var x, y []float64
		for i, values := range samples {
			if median := Median(values); median > 0 && !math.IsInf(median, 1) {
				x, y = append(x, sizes[i]), append(y, math.Log10(median))
			}
		}
		return fitLine(x, y)
	}
	if fit = fitMedians(samples); math.IsNaN(fit.Slope) {
		return fit, Interval{math.NaN(), math.NaN()}
	}
	return fit, bootstrap(samples, func(drawn [][]float64) float64 { return fitMedians(drawn).Slope })
}
