package ensemble

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"testing"
)

// TestGolden pins what each path of the sampler draws. If it must change, raise Generator.
func TestGolden(t *testing.T) {
	for _, c := range []struct {
		spec  Spec
		seeds int
		want  string
	}{
		{spec("2-in-4", 200, "3"), 4, "6961f07691868efb"},
		{spec("2-in-4", 16, "poisson:3"), 8, "d9158cd42343dbad"},
		{spec("2-in-4", 300, "poisson:3.2"), 16, "602b7eab79645078"},
		{spec("3-in-6", 90, "3:0.5,4:0.5"), 8, "7e5fd733024a9b6d"},
		{spec("0010100", 90, "46"), 4, "dca0b5a62cc76cdc"},
		{spec("010010", 500, "3"), 8, "449ee4b9e03a01aa"},
		{spec("01001010", 700, "5"), 8, "2f6ea4f7c84ccf4e"},
		{spec("odd-in-32", 64, "5"), 1, "4a3774efe3ab6cc6"},
		{spec("1-in-3", 100, "poisson:2.5").unplanted(), 4, "cb9ba7859e13d9ae"},
		{spec("2-in-4", 100_000, "3"), 1, "4d83c93bb30c15a7"},
		{spec("0010100", 100_000, "poisson:4.5"), 1, "d2b5133999970c2b"},
		{spec("1-in-5", 100_000, "3").unplanted(), 1, "decee1e98b7efae7"},
	} {
		for _, threads := range []int{1, 3} {
			hash := sha256.New()
			for seed := range c.seeds {
				in, key := generate(t, c.spec, fmt.Sprint(seed), threads)
				check(t, binary.Write(hash, binary.LittleEndian, in.Legs()))
				check(t, key.Write(hash))
			}
			if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != c.want {
				t.Errorf("%s on %d threads: got %s, want %s", c.spec.name(), threads, got, c.want)
			}
		}
	}
}

// A difference in the last bit of a weight would change an instance too seldom for the hashes above to show it.
func TestGoldenWeights(t *testing.T) {
	hash := sha256.New()
	for _, n := range []int{49, 700, 49_000, 70_000_000} {
		for _, s := range []Spec{spec("01001010", n, "5"), spec("0010100", n, "poisson:4.5")} {
			l, err := s.law()
			check(t, err)
			rng := newSource("0", "weights")
			c, err := s.drawCensus(drawTries, rng)
			check(t, err)
			c.equilibrate(rng)
			for _, values := range [][]float64{l.hazards, l.shares, {l.occupation, c.lnWeight(), ln(rng.unit())}} {
				check(t, binary.Write(hash, binary.LittleEndian, values))
			}
		}
	}
	if got, want := fmt.Sprintf("%.8x", hash.Sum(nil)), "9cb2a901d00808c2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
