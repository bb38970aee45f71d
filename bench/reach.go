//go:build unix

package main

import (
	"encoding/json"
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat"
)

func init() { groups["reach"] = reach }

// reach counts ever larger instances on all cores, and fits the growth over those that took 0.15 s or more.
func reach(l *lab) {
	table("How far the counter reaches on all cores",
		"Family", "Engine", "Largest N run", "Its seconds", "N per doubling", "N in a minute, fitted", "Two threads over one")
	first, last := 0.15, 15.0
	if l.quick {
		first, last = 0, 0
	}
	for _, f := range l.exactFamilies() {
		var sizes, doublings []float64
		var u usage
		speedUp := math.NaN()
		for n := f.possible(l.size(f.certifyN, f.certifyN/3)); len(sizes) < 3 || u.seconds < last; {
			path := f.generate(l, n, 0)
			if u = l.run(l.quietplant, "count", "--json", path); u.seconds >= first {
				sizes, doublings = append(sizes, float64(n)), append(doublings, math.Log2(u.seconds))
			}
			if math.IsNaN(speedUp) && u.seconds >= last/8 {
				speedUp = secondThread(l, f, n)
			}
			n = f.possible(n + 1 + n/40)
		}
		var result struct{ Method string }
		check(json.Unmarshal([]byte(u.stdout), &result))
		intercept, slope := stat.LinearRegression(sizes, doublings, nil, false)
		row(f.String(), result.Method, figure(sizes[len(sizes)-1]), figure(u.seconds), figure(1/slope),
			strconv.Itoa(int((math.Log2(60)-intercept)/slope)), figure(speedUp)+"×")
	}
}

// secondThread is the median gain from it on fresh instances.
func secondThread(l *lab, f exactFamily, n int) float64 {
	var gains []float64
	for trial := range l.size(3, 1) {
		path := f.generate(l, n, 1+trial)
		count := func(threads string) float64 { return l.run(l.quietplant, "count", "--threads", threads, path).seconds }
		gains = append(gains, count("1")/count("2"))
	}
	return median(gains)
}
