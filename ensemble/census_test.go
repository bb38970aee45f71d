package ensemble

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
)

// countMatrices is the exact number of 0/1 matrices with the given row widths, where left[d] columns need d ones.
func countMatrices(widths, left []int) float64 {
	type state [12]uint8
	var start state
	for degree, count := range left {
		start[degree] = uint8(count)
	}
	ways := map[state]float64{start: 1}
	for _, width := range widths {
		next := map[state]float64{}
		var take func(s state, degree, width int, count float64)
		take = func(s state, degree, width int, count float64) {
			if width == 0 {
				next[s] += count
				return
			}
			for n := 0; degree < len(left) && n <= min(width, int(s[degree])); n++ {
				after := s
				after[degree], after[degree-1] = s[degree]-uint8(n), s[degree-1]+uint8(n)
				take(after, degree+1, width-n, count*float64(combin.Binomial(int(s[degree]), n)))
			}
		}
		for s, count := range ways {
			take(s, 1, width, count)
		}
		ways = next
	}
	return floats.Sum(slices.Collect(maps.Values(ways)))
}

// countPairs is the exact number of graphs and solutions with the census, up to a constant.
func countPairs(c *census) float64 {
	pairs := 1.0
	for value := range 2 {
		var widths []int
		for _, sum := range c.sums {
			widths = append(widths, slices.Repeat([]int{c.width(sum, value)}, c.rows[sum])...)
		}
		left := make([]int, c.classes[len(c.classes)-1].degree+1)
		for _, class := range c.classes {
			left[class.degree] = class.count[value]
			pairs /= math.Gamma(float64(class.count[value] + 1))
		}
		pairs *= countMatrices(widths, left)
	}
	for _, sum := range c.sums {
		pairs /= math.Gamma(float64(c.rows[sum] + 1))
	}
	return pairs
}

// eachCensus visits every census with the degrees of c whose legs match.
func eachCensus(c *census, visit func()) {
	var rows func(sums []int, m, legs int)
	rows = func(sums []int, m, legs int) {
		for count := 0; count <= m; count++ {
			c.rows[sums[0]] = count
			if len(sums) > 1 {
				rows(sums[1:], m-count, legs-count*sums[0])
			} else if count == m && legs == m*sums[0] {
				visit()
			}
		}
	}
	var classes func(i int)
	classes = func(i int) {
		if i == len(c.classes) {
			rows(c.sums, c.m, c.margins(occupied).legs)
			return
		}
		total := c.classes[i].count[empty] + c.classes[i].count[occupied]
		for count := range total + 1 {
			c.classes[i].count = [2]int{total - count, count}
			classes(i + 1)
		}
	}
	classes(0)
}

// exactShares gives the law of the censuses with the degrees of c, and checks the asymptotic weights against it.
func exactShares(t *testing.T, c *census) map[string]float64 {
	var names []string
	var pairs, weights []float64
	eachCensus(c, func() {
		count, weight := countPairs(c), math.Exp(c.lnWeight())
		if (count == 0) != (weight == 0) {
			t.Errorf("%v has %v pairs and the weight %v", c, count, weight)
		}
		names, pairs, weights = append(names, fmt.Sprint(c)), append(pairs, count), append(weights, weight)
	})
	floats.Scale(1/floats.Sum(pairs), pairs)
	floats.Scale(1/floats.Sum(weights), weights)
	if variation := floats.Distance(pairs, weights, 1) / 2; !(variation < 0.03) {
		t.Errorf("%v: the weights are off by %v", c, variation)
	}
	shares := map[string]float64{}
	for i, name := range names {
		shares[name] = pairs[i]
	}
	return shares
}

// The chain is compared with an exact count of graphs, just above the sizes that are resampled.
func TestCensusFollowsExactCounts(t *testing.T) {
	if testing.Short() {
		t.Skip("the exact counts are slow")
	}
	for _, s := range []Spec{
		spec("0010100", 21, "4"), spec("0010100", 21, "6"), spec("01001010", 21, "3"), spec("10100", 22, "2"),
		spec("2-in-4", 21, "poisson:3"), spec("odd-in-4", 21, "2:0.6,3:0.3,7:0.1"), spec("0110", 21, "5"),
		spec("6-or-8-or-10-in-16", 22, "8"), spec("odd-in-16", 24, "4"),
	} {
		fresh := func() *census {
			c, err := s.drawCensus(drawTries, newSource("0", "degrees"))
			check(t, err)
			return c
		}
		shares := exactShares(t, fresh())
		samples, drawn := 500, map[string]float64{}
		for i := range samples {
			c := fresh()
			c.equilibrate(newSource(fmt.Sprint(i), "chain"))
			drawn[fmt.Sprint(c)]++
		}
		counts, expected := []float64{0}, []float64{0} // the first cell pools the rare ones
		for name, share := range shares {
			if want := share * float64(samples); want >= 8 {
				counts, expected = append(counts, drawn[name]), append(expected, want)
			} else {
				counts[0], expected[0] = counts[0]+drawn[name], expected[0]+want
			}
		}
		if p := chiSquare(counts, expected); p < significance {
			t.Errorf("%s: p = %g, drew %v for %.1f", s.name(), p, counts, expected)
		}
	}
}

// For a balanced rule, the variance of the number of true variables tends to N/4 × (1+(K-1)λ)/(1-(K-1)(L-1)λ).
func TestCensusFluctuatesAtLargeN(t *testing.T) {
	for _, c := range []struct {
		spec     Spec
		variance float64
	}{{spec("0010100", 3_000_000, "4"), (1 - 5.0/15) / (1 + 15.0/15)}, {spec("odd-in-8", 3_000_000, "3"), 1}} {
		squares := make([]float64, scaled(400))
		for i := range squares {
			rng := newSource(fmt.Sprint(i), "chain")
			census, err := c.spec.drawCensus(1, rng)
			check(t, err)
			census.equilibrate(rng)
			squares[i] = math.Pow(float64(2*census.classes[0].count[occupied]-c.spec.N), 2) / float64(c.spec.N)
		}
		if p := meanIs(squares, c.variance); p < significance {
			t.Errorf("%s: p = %g, %v", c.spec.name(), p, floats.Sum(squares)/float64(len(squares)))
		}
	}
}

func TestLogarithms(t *testing.T) {
	for _, n := range []int{1, 7, 1023, 1024, 1500, 100_000} {
		for _, k := range []int{0, 1, n / 5, n / 2, n - 1} {
			want := combin.LogGeneralizedBinomial(float64(n), float64(k))
			if got := lnChoose(n, k); math.Abs(got-want) > 1e-8 {
				t.Errorf("lnChoose(%d, %d) = %v, want %v", n, k, got, want)
			}
		}
	}
	if got, want := lnChoose(1e17, 3), 3*math.Log(1e17)-math.Log(6); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
