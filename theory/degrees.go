package theory

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// MaxDegree is the largest degree, or Poisson mean, that can be asked for.
const MaxDegree = 10_000

// Weight is the share of the variables that have one degree.
type Weight struct {
	Degree int     `json:"degree"`
	Share  float64 `json:"share"`
}

// Degrees is an immutable distribution of the number of constraints that a variable is in: the paper's Q(l).
type Degrees struct {
	weights     []Weight // as given, so that the text form gives back the same bits
	poissonMean float64  // 0 for any other law
}

// Regular gives every variable the degree l.
func Regular(l int) (Degrees, error) {
	if l < 1 || l > MaxDegree {
		return Degrees{}, fmt.Errorf("the degree is %d, and must be from 1 to %d, such as 3", l, MaxDegree)
	}
	return Degrees{weights: []Weight{{l, 1}}}, nil
}

// Poisson is the Poisson law truncated to degrees of at least 2. The mean is that of the truncated law, not the
// parameter c.
func Poisson(mean float64) (Degrees, error) {
	if !(mean >= 2 && mean <= MaxDegree) {
		return Degrees{}, fmt.Errorf("the mean degree is %v, and must be from 2 to %d, such as 3.2", mean, MaxDegree)
	}
	return poisson(mean), nil
}

func poisson(mean float64) Degrees { return Degrees{poissonWeights(PoissonParameter(mean)), mean} }

// DegreesOf is the distribution that an instance has. With no variables, all have degree 0.
func DegreesOf(in *csp.Instance) Degrees {
	if in.N() == 0 {
		return Degrees{weights: []Weight{{0, 1}}}
	}
	counts := map[int32]int{}
	for _, degree := range in.Degrees() {
		counts[degree]++
	}
	var d Degrees
	for _, degree := range slices.Sorted(maps.Keys(counts)) {
		d.weights = append(d.weights, Weight{int(degree), float64(counts[degree]) / float64(in.N())})
	}
	return d
}

// Weights lists the degrees that occur, in increasing order, with shares that sum to 1. A Poisson law stops where its
// tails fall below 10^-18 of its peak. The shares have the same bits on every platform.
func (d Degrees) Weights() []Weight {
	weights, total := slices.Clone(d.weights), totalShare(d.weights)
	for i := range weights {
		weights[i].Share /= total
	}
	return weights
}

func totalShare(weights []Weight) (total float64) {
	for _, w := range weights {
		total += w.Share
	}
	return total
}

// Mean is the mean degree. It has the same bits on every platform.
func (d Degrees) Mean() float64 {
	if d.poissonMean > 0 {
		return d.poissonMean
	}
	mean := 0.0
	for _, w := range d.Weights() {
		mean += mul(float64(w.Degree), w.Share)
	}
	return mean
}

// Regular reports the degree, if all variables have the same.
func (d Degrees) Regular() (l int, ok bool) {
	if len(d.weights) != 1 {
		return 0, false
	}
	return d.weights[0].Degree, true
}

// Poisson reports the mean, if the distribution was made by [Poisson].
func (d Degrees) Poisson() (mean float64, ok bool) { return d.poissonMean, d.poissonMean > 0 }

// poissonMean is the mean of the truncated law with parameter c.
func poissonMean(c float64) float64 {
	if c > 50 {
		return c
	}
	// The series (e^c − 1 − c) / (c²/2) does not cancel at small c.
	series := 0.0
	for l, term := 3.0, 1.0; term > 1e-18; l++ {
		series += term
		term = mul(term, c/l)
	}
	return c + 2/series
}

// PoissonParameter is the c of the truncated Poisson law that has this mean. An infinite or NaN mean gives itself.
func PoissonParameter(mean float64) float64 {
	if !(mean < 50) {
		return mean
	}
	return root(func(c float64) float64 { return poissonMean(c) - mean }, mean-2, mean)
}

// poissonWeights works outwards from the peak, whose weight is 1, so that nothing overflows.
func poissonWeights(c float64) []Weight {
	const tail = 1e-18
	peak := max(2, int(math.Floor(c)))
	var weights []Weight
	for l, share := peak, 1.0; l >= 2 && share > tail; l-- {
		weights = append(weights, Weight{l, share})
		share *= float64(l) / c
	}
	slices.Reverse(weights)
	for l, share := peak+1, c/float64(peak+1); share > tail; l++ {
		weights = append(weights, Weight{l, share})
		share *= c / float64(l+1)
	}
	return weights
}
