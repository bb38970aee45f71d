//go:build unix

package main

import (
	"encoding/json"
	"strconv"
	"time"
)

func init() { groups["gap"] = gapSizes }

// gapSizes times the whole search for the minimum. At the smaller sizes SciPy's ARPACK then recomputes the gap at the
// one s that was found, from a stored sparse matrix.
func gapSizes(l *lab) {
	table("The quantum gap (one certified instance each)",
		"Family", "N", "Gap", "Values of s", "All of them, s", "Memory, MB", "SciPy's gap", "SciPy at one value, s")
	for _, c := range []struct {
		rule string
		n    int
	}{{"2-in-4", 16}, {"2-in-4", 20}, {"1-in-4", 20}, {"2-in-4", 24}} {
		f, n := exactFamily{rule: c.rule, graph: "--degree", degree: "3"}, l.size(c.n, 12)
		path := f.generate(l, n, 0, "--unique")
		ours := l.run(l.quietplant, "gap", path, "--json")
		var result struct {
			Gap, S float64
			Points int
		}
		check(json.Unmarshal([]byte(ours.stdout), &result))
		peerGap, peerSeconds := "", "not run"
		if c.n <= 20 {
			var peer struct{ Gap, Seconds float64 }
			s := strconv.FormatFloat(result.S, 'g', -1, 64)
			check(json.Unmarshal([]byte(l.runFor(5*time.Minute, "python3", "bench/baseline/gap.py", path, s).stdout), &peer))
			peerGap, peerSeconds = figure(peer.Gap), figure(peer.Seconds)
		}
		row(f.String(), strconv.Itoa(n), figure(result.Gap), strconv.Itoa(result.Points-2), figure(ours.seconds),
			figure(float64(ours.peakBytes)/1e6), peerGap, peerSeconds)
	}
}
