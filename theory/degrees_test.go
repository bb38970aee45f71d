package theory_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

func TestPoissonWeights(t *testing.T) {
	for _, mean := range []float64{2, 2 + 1e-9, 2.001, 3, 49.9, 50.1, 1000, theory.MaxDegree} {
		d, err := theory.Poisson(mean)
		if err != nil {
			t.Fatal(err)
		}
		c, got := theory.PoissonParameter(mean), 0.0
		for _, w := range d.Weights() {
			got += float64(w.Degree) * w.Share
			if c > 0.001 {
				logShare := float64(w.Degree)*math.Log(c) - c - logFactorial(w.Degree) - math.Log1p(-(1+c)*math.Exp(-c))
				near(t, "log share", math.Log(w.Share), logShare, 1e-8)
			}
		}
		near(t, "mean", got, mean, 1e-13*mean)
	}
}

func TestParseDegrees(t *testing.T) {
	for text, want := range map[string]string{
		"4 : .5 , 3:0.5,": "3:0.5,4:0.5", "3:1,7:0": "3", "Poisson:3.20": "poisson:3.2", "46": "46",
		"3:0.33,4:0.33,5:0.33": "3:0.33,4:0.33,5:0.33",
	} {
		if got := degrees(t, text).String(); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
	for text, cause := range map[string]string{
		"": "no share", "3:0.5": "sum to 0.5", "3:0,5,4:0,5": "no share", "3:0.5,3:0.5": "twice", "3:nan": "not a share",
		"-3:1": "not a degree", "0:1": "no variable", "3:0": "sum to 0", "poisson:1.9": "from 2", "poisson:x": "not a mean",
		"0": "from 1", "3.5:1": "not a degree", "3:1.5,4:-0.5": "not a share", "poisson:inf": "from 2",
	} {
		_, err := theory.ParseDegrees(text)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "3:0.5,4:0.5") {
			t.Errorf("%q: %v, want %q and an example", text, err, cause)
		}
	}
}

func TestDegreesOf(t *testing.T) {
	rule := csp.MustParseRule("1-in-3")
	in, _ := csp.NewInstance(rule, 5, []int32{0, 1, 2, 0, 1, 3})
	if got := theory.DegreesOf(in).String(); got != "0:0.2,1:0.4,2:0.4" {
		t.Error(got)
	}
	for _, n := range []int{0, 4} {
		empty, _ := csp.NewInstance(rule, n, nil)
		if v := theory.Assess(rule, theory.DegreesOf(empty)); v.Hard || v.Entropy != math.Ln2 {
			t.Errorf("no constraints on %d variables: %+v", n, v)
		}
	}
}

func FuzzParseDegrees(f *testing.F) {
	for _, text := range []string{"3", "poisson:3.2", "3:0.5,4:0.5", "0:0.5,10000:0.5", "1:1e-30,2:1", "3:0.5,,"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := theory.ParseDegrees(text)
		if err != nil {
			return
		}
		written, _ := d.MarshalText()
		var back theory.Degrees
		if err := back.UnmarshalText(written); err != nil || !slices.Equal(back.Weights(), d.Weights()) {
			t.Fatalf("%q became %q, and then %v, %v", text, written, back, err)
		}
		for _, rule := range []string{"2-in-4", "1-in-3", "010010", "1101"} {
			requireFinite(t, theory.Assess(csp.MustParseRule(rule), d))
		}
	})
}
