package stats

import (
	"math"
	"math/rand/v2"

	"github.com/quietplant/quietplant/internal/random"
)

const (
	z95       = 1.959963984540054 // the normal quantile at 0.975
	resamples = 2000
)

// Interval is a 95% confidence interval.
type Interval struct{ Low, High float64 }

// Wilson is the score interval of a success rate. Without trials it is 0 to 1.
func Wilson(successes, trials int) Interval {
	k, n := float64(successes), float64(trials)
	centre := (k + z95*z95/2) / (n + z95*z95)
	radius := z95 * math.Sqrt(k*(n-k)/n+z95*z95/4) / (n + z95*z95)
	interval := Interval{centre - radius, centre + radius}
	if successes == 0 {
		interval.Low = 0
	}
	if successes == trials {
		interval.High = 1
	}
	return interval
}

// bootstrap is the percentile interval of a statistic of several samples, each resampled by itself. The same values
// give the same interval.
// Resamples whose statistic is NaN are left out.
func bootstrap(groups [][]float64, statistic func([][]float64) float64) Interval {
	rng := rand.New(random.Stream("", "bootstrap"))
	drawn := make([][]float64, len(groups))
	var results []float64
	for range resamples {
		for g, values := range groups {
			drawn[g] = drawn[g][:0]
			for range values {
				drawn[g] = append(drawn[g], values[rng.IntN(len(values))])
			}
		}
		if result := statistic(drawn); !math.IsNaN(result) {
			results = append(results, result)
		}
	}
	return Interval{Quantile(results, 0.025), Quantile(results, 0.975)}
}
