package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance) && (!math.IsNaN(got) || !math.IsNaN(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestQuantile(t *testing.T) {
	inf := math.Inf(1)
	near(t, "first quartile", Quantile([]float64{4, 1, 3, 2}, 0.25), 1.75, 0)
	near(t, "maximum", Quantile([]float64{4, 1, 3, 2}, 1), 4, 0)
	near(t, "median beside a timeout", Median([]float64{inf, 1, 3}), 3, 0)
	near(t, "median of half timeouts", Median([]float64{inf, 1, 3, inf}), inf, 0)
	near(t, "median of nothing", Median(nil), math.NaN(), 0)
}

func TestMean(t *testing.T) {
	mean, stdErr := Mean([]float64{1, 2, 3, 6})
	near(t, "mean", mean, 3, 0)
	near(t, "standard error", stdErr, math.Sqrt(14.0/12), 1e-12)
}

// The figures are the roots of (p − k/n)² = z²·p(1−p)/n.
func TestWilson(t *testing.T) {
	for _, c := range []struct {
		successes, trials int
		low, high         float64
	}{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}, {0, 0, 0, 1}} {
		got := Wilson(c.successes, c.trials)
		near(t, "low end", got.Low, c.low, 1e-4)
		near(t, "high end", got.High, c.high, 1e-4)
	}
}

func TestTTS99(t *testing.T) {
	near(t, "TTS99 at 0.9", TTS99(3, 0.9), 6, 1e-12)
	near(t, "TTS99 at 1", TTS99(3, 1), 3, 0)
	near(t, "TTS99 at 0", TTS99(3, 0), math.Inf(1), 0)
}

func TestBootstrapOfAMeanAgreesWithTheNormalInterval(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, 200)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	mean, stdErr := Mean(values)
	got := bootstrap([][]float64{values}, func(drawn [][]float64) float64 { m, _ := Mean(drawn[0]); return m })
	near(t, "low end", got.Low, mean-z95*stdErr, stdErr/4)
	near(t, "high end", got.High, mean+z95*stdErr, stdErr/4)
}

func TestFitGrowth(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	sizes := []float64{100, 120, 140, 160, 300}
	samples := make([][]float64, len(sizes))
	for i, n := range sizes {
		for range 21 {
			seconds := math.Pow(10, 0.025*n-4+0.2*rng.NormFloat64())
			if seconds > 2 {
				seconds = math.Inf(1)
			}
			samples[i] = append(samples[i], seconds)
		}
	}
	fit, slope := FitGrowth(sizes, samples)
	near(t, "slope", fit.Slope, 0.025, 0.003)
	if !(slope.Low < 0.025 && 0.025 < slope.High && slope.High-slope.Low < 0.01) {
		t.Errorf("the slope's interval is %v", slope)
	}
	fit, slope = FitGrowth(sizes[3:], samples[3:])
	near(t, "slope from one size", fit.Slope, math.NaN(), 0)
	near(t, "its interval", slope.Low, math.NaN(), 0)
}
