package ensemble

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/quietplant/quietplant/csp"
)

// Every matrix must come up, equally often. The cases reach rejection and, being dense, trades.
func TestSmallSidesAreUniform(t *testing.T) {
	for _, c := range []struct {
		classes []class
		rows    map[int]int
	}{
		{[]class{{2, [2]int{0, 4}}}, map[int]int{2: 4}},
		{[]class{{4, [2]int{0, 5}}}, map[int]int{4: 5}},
		{[]class{{3, [2]int{0, 3}}, {4, [2]int{0, 3}}}, map[int]int{1: 1, 5: 4, 0: 1}},
	} {
		census := &census{k: 6, classes: c.classes, sums: slices.Sorted(maps.Keys(c.rows))}
		var sums []uint16
		var widths []int
		for _, sum := range census.sums {
			census.rows[sum] = c.rows[sum]
			sums = append(sums, slices.Repeat([]uint16{uint16(sum)}, c.rows[sum])...)
			widths = append(widths, slices.Repeat([]int{sum}, c.rows[sum])...)
		}
		var listed []int32
		left, n := make([]int, 5), 0
		for _, class := range c.classes {
			for left[class.degree] = 0; left[class.degree] < class.count[occupied]; left[class.degree]++ {
				listed, n = append(listed, slices.Repeat([]int32{int32(n)}, class.degree)...), n+1
			}
		}
		want, seen := int(countMatrices(widths, left)), map[string]float64{}
		w := &work{t.Context(), "", 1, newSource("0", "matrices")}
		for range 25 * want {
			m := newMatrix(census, sums, occupied, make([]int32, len(listed)))
			m.draw(w, listed, census.margins(occupied), n)
			for a := range m.rows() {
				slices.Sort(m.row(a))
			}
			seen[fmt.Sprint(m.legs)]++
		}
		if p := uniformity(slices.Collect(maps.Values(seen))); len(seen) != want || p < significance {
			t.Errorf("%v: %d of %d matrices, p = %g", c, len(seen), want, p)
		}
	}
}

func TestShuffleGivesEveryOrder(t *testing.T) {
	rng := newSource("0", "orders")
	for n, orders := range map[int]int{2: 2, 3: 6, 4: 24, 5: 120} {
		seen := map[[5]int32]float64{}
		for range 50 * orders {
			values := [5]int32{0, 1, 2, 3, 4}
			rng.shuffle(values[:n])
			seen[values]++
		}
		if p := uniformity(slices.Collect(maps.Values(seen))); len(seen) != orders || p < significance {
			t.Errorf("%d of %d orders, p = %g", len(seen), orders, p)
		}
	}
}

// Where a value lands must depend neither on where it was, nor on the value before it.
func TestBucketedShuffle(t *testing.T) {
	const n, parts = 320_000, 32
	in, out := make([]int32, n), make([]int32, n)
	for i := range in {
		in[i] = int32(i)
	}
	(&work{ctx: t.Context(), threads: 2}).shuffle(out, in, 0)
	places, pairs, seen := make([]float64, parts*parts), make([]float64, parts*parts), make([]bool, n)
	for i, v := range out {
		places[i*parts/n*parts+int(v)*parts/n]++
		pairs[int(out[(i+1)%n])*parts/n*parts+int(v)*parts/n]++
		seen[v] = true
	}
	if p, q := uniformity(places), uniformity(pairs); min(p, q) < significance || slices.Contains(seen, false) {
		t.Errorf("p = %g and %g, or a value is lost", p, q)
	}
}

func TestJoinSortsEveryWidth(t *testing.T) {
	rng := testRand("join")
	for k := 1; k <= csp.MaxK; k++ {
		const m = 150
		dealt, legs := make([]int32, m*k), make([]int32, m*k)
		for e := range dealt {
			dealt[e] = rng.Int32N(int32(k * k))
		}
		doubled := (&work{ctx: t.Context(), threads: 1}).joinSides(legs, dealt, make([]uint16, m), k, m*k)
		for a := range m {
			want := slices.Sorted(slices.Values(dealt[a*k : (a+1)*k]))
			if !slices.Equal(legs[a*k:(a+1)*k], want) || slices.Contains(doubled, a) != (len(slices.Compact(want)) < k) {
				t.Fatalf("K = %d: constraint %d is %v", k, a, legs[a*k:(a+1)*k])
			}
		}
	}
}

// One wide row among rows of one leg is the slowest to forget the greedy start, which gives it the 30 variables of
// degree 10. In the uniform law it takes each set of variables in proportion to the product of their degrees.
func TestWideRowForgetsTheStart(t *testing.T) {
	c := &census{k: 32, classes: []class{{9, [2]int{0, 10}}, {10, [2]int{0, 30}}}, sums: []int{1, 30}}
	c.rows[1], c.rows[30] = 360, 1
	var listed []int32
	for v := range int32(40) {
		listed = append(listed, slices.Repeat([]int32{v}, 9+digit(v >= 10))...)
	}
	var small, weights []float64
	for j := range 11 {
		small = append(small, float64(j))
		weights = append(weights, float64(combin.Binomial(10, j)*combin.Binomial(30, j))*math.Pow(0.9, float64(j)))
	}
	w, samples := &work{t.Context(), "", 1, newSource("0", "wide")}, make([]float64, scaled(60))
	for i := range samples {
		m := newMatrix(c, append([]uint16{30}, slices.Repeat([]uint16{1}, 360)...), occupied, make([]int32, len(listed)))
		m.draw(w, listed, c.margins(occupied), 40)
		for _, v := range m.row(0) {
			samples[i] += float64(digit(v < 10))
		}
	}
	if p := meanIs(samples, stat.Mean(small, weights)); p < significance {
		t.Errorf("p = %g", p)
	}
}
