package ensemble

import (
	"math"
	"testing"
)

// Twelve variables of degree 2, 3 or 4 have 36 legs when as many have degree 2 as degree 4.
func TestDegreesAreConditionedOnTheirTotal(t *testing.T) {
	const n, draws = 12, 20_000
	l, err := spec("2-in-4", n, "2:0.3,3:0.4,4:0.3").unplanted().law()
	check(t, err)
	var want, got [n/2 + 1]float64
	total := 0.0
	for j := range want {
		ends, middle := float64(j), float64(n-2*j)
		want[j] = math.Pow(0.3, 2*ends) * math.Pow(0.4, middle) / math.Pow(math.Gamma(ends+1), 2) / math.Gamma(middle+1)
		total += want[j]
	}
	rng := newSource("0", "degrees")
	for range draws {
		c, ok := l.drawCensus(n, drawTries, rng)
		if !ok || c.m != 9 {
			t.Fatalf("got %+v", c)
		}
		if c.classes[0].degree == 2 {
			got[c.classes[0].count[empty]]++
		} else {
			got[0]++
		}
	}
	for j := range want {
		if expected := draws * want[j] / total; math.Abs(got[j]-expected) > 4*math.Sqrt(expected)+1 {
			t.Errorf("%d variables of degree 2 came %.0f times, want about %.0f", j, got[j], expected)
		}
	}
}

func TestConstraintsNumberTheMeanUnlessTheyCannot(t *testing.T) {
	for _, c := range []struct {
		spec        Spec
		least, most int
	}{
		{spec("2-in-4", 100, "poisson:2.8"), 70, 70},
		{spec("2-in-4", 10_000_000, "poisson:3.2"), 8_000_000, 8_000_000},
		{spec("3-in-6", 5000, "poisson:300"), 250_000, 250_000},
		{spec("1-in-3", 100, "3:0.5,5:0.5").unplanted(), 132, 134},           // 133 makes an odd number of legs
		{spec("2-in-4", 100, "3:0.9,4:0.095,90:0.005").unplanted(), 74, 104}, // nothing lies near the mean
	} {
		got, err := c.spec.drawCensus(drawTries, newSource("0", "degrees"))
		if err != nil || got.m < c.least || got.m > c.most {
			t.Errorf("%s: got %+v, %v", c.spec.name(), got, err)
		}
	}
}
