package experiment

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/quietplant/quietplant/internal/stats"
)

// Estimate is a figure with its 95% confidence interval. What the trials cannot tell is NaN, or an infinite bound.
//
// Trials that run out of budget are seldom typical, so the interval covers every result that they could have had,
// and Value is NaN once they could move it by more than its statistical error.
type Estimate struct{ Value, Low, High float64 }

func unknown() Estimate { return Estimate{math.NaN(), math.NaN(), math.NaN()} }

// between joins the estimates in which the undecided trials all have their least, or all their greatest, result.
func between(least, most Estimate, value float64) Estimate {
	doubt, noise := most.Value-least.Value, max(least.Value-least.Low, most.High-most.Value)
	if doubt > 0 && !(doubt <= noise) || math.IsInf(most.Value, 0) {
		value = math.NaN()
	}
	return Estimate{value, least.Low, most.High}
}

// split returns the known values of a column, and the number of trials that lack one as they ran out of budget.
// A finished trial without a value is one to which the column does not apply.
func (s *sample) split(name string) (known []float64, undecided int) {
	for i, value := range s.column(name) {
		switch {
		case !math.IsNaN(value):
			known = append(known, value)
		case unanswered(s.outcomes[i]):
			undecided++
		}
	}
	return known, undecided
}

// share estimates how often a column of 0s and 1s is 1, with Wilson's interval.
func share(name string) func(*sample) Estimate {
	return func(s *sample) Estimate {
		known, undecided := s.split(name)
		trials, ones := len(known)+undecided, 0
		if trials == 0 {
			return unknown()
		}
		for _, value := range known {
			ones += int(value)
		}
		rate := func(ones int) Estimate {
			interval := stats.Wilson(ones, trials)
			return Estimate{float64(ones) / float64(trials), interval.Low, interval.High}
		}
		return between(rate(ones), rate(ones+undecided), float64(ones)/float64(len(known)))
	}
}

// mean estimates the mean of a column whose values lie from least to most, with Student's interval.
func mean(name string, least, most float64) func(*sample) Estimate {
	return func(s *sample) Estimate {
		known, undecided := s.split(name)
		e := studentMean(known)
		if undecided > 0 {
			with := func(value float64) Estimate {
				if math.IsInf(value, 0) {
					return Estimate{value, value, value}
				}
				return studentMean(slices.Concat(known, slices.Repeat([]float64{value}, undecided)))
			}
			e = between(with(least), with(most), e.Value)
		}
		return Estimate{e.Value, max(e.Low, least), min(e.High, most)}
	}
}

func studentMean(values []float64) Estimate {
	switch len(values) {
	case 0:
		return unknown()
	case 1:
		return Estimate{values[0], math.Inf(-1), math.Inf(1)}
	}
	value, stdErr := stats.Mean(values)
	margin := stdErr * distuv.StudentsT{Sigma: 1, Nu: float64(len(values) - 1)}.Quantile(0.975)
	return Estimate{value, value - margin, value + margin}
}

// median estimates the median of a column that is never negative, such as a cost.
// The value of a trial that ran out of budget, if it has one, is only a lower bound.
func median(name string) func(*sample) Estimate {
	return func(s *sample) Estimate {
		var least, most []float64
		for i, value := range s.column(name) {
			switch absent := math.IsNaN(value); {
			case unanswered(s.outcomes[i]) && absent:
				least, most = append(least, 0), append(most, math.Inf(1))
			case unanswered(s.outcomes[i]):
				least, most = append(least, value), append(most, math.Inf(1))
			case !absent:
				least, most = append(least, value), append(most, value)
			}
		}
		if len(most) == 0 {
			return unknown()
		}
		upper := rankQuantile(most, 0.5)
		if !slices.ContainsFunc(s.outcomes, unanswered) {
			return upper
		}
		return between(rankQuantile(least, 0.5), upper, upper.Value)
	}
}

// rankQuantile sorts the values, which are never negative, and takes the interval from their ranks: it holds for any
// distribution, and has no bound on a side where the values are too few.
func rankQuantile(values []float64, p float64) Estimate {
	slices.Sort(values)
	n := len(values)
	outside := func(share float64) int {
		beyond := distuv.Binomial{N: float64(n), P: share}
		return sort.Search(n, func(k int) bool { return beyond.CDF(float64(k)) > 0.025 })
	}
	e := Estimate{stats.Quantile(values, p), 0, math.Inf(1)}
	if rank := outside(p); rank > 0 {
		e.Low = values[rank-1]
	}
	if rank := outside(1 - p); rank > 0 {
		e.High = values[n-rank]
	}
	return e
}

// seconds is the column that every measure ends with.
func seconds(label string) quantity {
	return quantity{name: "median_seconds", label: label, log: true, estimate: median("seconds")}
}
