//go:build unix

package main

import (
	"fmt"
	"strconv"
	"time"
)

func init() { groups["linear"] = linearAgainstPeer }

// linearAgainstPeer times rules with a congruence. CryptoMiniSat gets the implied XORs, and room for their matrix.
func linearAgainstPeer(l *lab) {
	limit := time.Duration(l.size(15, 1)) * time.Second
	table("Rules with a congruence (one instance each)",
		"Family", "N", "Count, s", "Memory, MB", "Solve on one thread, s", "CryptoMiniSat, s")
	for _, c := range []struct {
		rule, degree string
		n            int
		peer         bool
	}{
		{"0010100", "7", 10_000, true},
		{"010010010", "9", 10_000, true},
		{"odd-in-6", "4", 10_000, true},
		{"1-or-6-in-7", "8", 10_000, false},
		{"0010100", "7", 100_000, false},
		{"odd-in-6", "3", 100_000, false},
		{"0010100", "5", 192, true},
		{"010010010", "7", 288, true},
	} {
		f := exactFamily{rule: c.rule, graph: "--degree", degree: c.degree}
		n := f.possible(l.size(c.n, min(c.n/2, 500)))
		path := f.generate(l, n, 0)
		count, solve := l.run(l.quietplant, "count", path), l.run(l.quietplant, "solve", path, "--threads", "1")
		peer := "not run"
		if c.peer {
			l.run(l.quietplant, "convert", "-f", path, l.path("linear.xnf"))
			u := l.runFor(limit, cryptoMiniSat(l.path("linear.xnf"))...)
			if peer = figure(u.seconds); u.timedOut {
				peer = fmt.Sprintf("over %.0f", limit.Seconds())
			}
		}
		row(f.String(), strconv.Itoa(n), figure(count.seconds), figure(float64(count.peakBytes)/1e6),
			figure(solve.seconds), peer)
	}
}
