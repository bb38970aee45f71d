// Package stats summarises measurements. Call [Quantile] or [Mean] for a sample, [Wilson] for a success rate,
// [TTS99] for a sampler and [FitGrowth] for a running time.
//
// Every interval has 95% confidence. A run that never finished is +Inf, and a figure that the data cannot give is NaN.
// No function changes its arguments.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Quantile interpolates between order statistics, as R and NumPy do by default. Unlike gonum's, it is +Inf only
// when it depends on an infinite value.
func Quantile(values []float64, p float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	whole, part := math.Modf(p * float64(len(sorted)-1))
	below := sorted[int(whole)]
	if part == 0 {
		return below
	}
	return (1-part)*below + part*sorted[int(whole)+1]
}

// Median is the quantile at one half.
func Median(values []float64) float64 { return Quantile(values, 0.5) }

// Mean returns the mean and its standard error, which needs two values.
func Mean(values []float64) (mean, stdErr float64) {
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, stat.StdErr(deviation, float64(len(values)))
}

// TTS99 is the time to see one success with probability 0.99, from runs that each take the given time and succeed at
// the given rate. It is never less than one run.
func TTS99(time, rate float64) float64 {
	if rate <= 0 {
		return math.Inf(1)
	}
	return time * max(1, math.Log(0.01)/math.Log1p(-rate))
}
