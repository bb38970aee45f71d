//go:build unix

package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

func init() {
	groups["solve"] = func(l *lab) {
		solveEasyPhases(l)
		solveNearThresholds(l)
	}
}

// solveTimes runs the whole command with no flags on fresh instances. A run that is not over at the limit counts as
// endless. It leaves the last instance in solve.occ, and in the other files named.
func solveTimes(l *lab, f planted, trials int, limit time.Duration, more ...string) (solved, seconds string) {
	times, count := make([]float64, trials), 0
	for trial := range times {
		names := []string{"solve.occ"}
		if trial == trials-1 {
			names = append(names, more...)
		}
		f.write(l, l.size(100_000, 2000), trial, names...)
		run := l.runFor(limit, l.quietplant, "solve", l.path("solve.occ"))
		if times[trial] = math.Inf(1); strings.HasPrefix(run.stdout, "s SATISFIABLE") && !run.timedOut {
			times[trial], count = run.seconds, count+1
		}
	}
	if seconds = figure(median(times)); math.IsInf(median(times), 1) {
		seconds = "over " + figure(limit.Seconds())
	}
	return fmt.Sprintf("%d of %d", count, trials), seconds
}

func solveEasyPhases(l *lab) {
	limit := time.Duration(l.size(5000, 200)) * time.Millisecond
	table("Solving the easy phases at N = "+strconv.Itoa(l.size(100_000, 2000))+", with no flags",
		"Rule", "Degrees", "Solved in 30 s", "Median, s", "CaDiCaL on one of them, s")
	for _, f := range []planted{
		{"2-in-4", "poisson:2.4"}, {"2-in-4", "poisson:3.6"}, {"3-in-6", "poisson:2.7"}, {"3-in-6", "poisson:5.4"},
		{"4-in-8", "poisson:2.95"}, {"4-in-8", "poisson:7.4"}, {"2-in-4", "2"}, {"1-in-3", "2"}, {"2-in-5", "6"},
	} {
		solved, seconds := solveTimes(l, f, l.size(20, 1), 30*time.Second, "solve.cnf")
		run := l.runFor(limit, "cadical", "-q", "-n", l.path("solve.cnf"))
		peer := figure(run.seconds)
		if run.timedOut {
			peer = "over " + figure(limit.Seconds())
		}
		row(f.rule, f.degrees, solved, seconds, peer)
	}
}

func solveNearThresholds(l *lab) {
	limit := time.Duration(l.size(4000, 200)) * time.Millisecond
	table("Solving 2-in-4 near its thresholds, on Poisson graphs of the same size",
		"Mean degree", "Threshold", "Solved in "+figure(limit.Seconds())+" s", "Median, s")
	rule := csp.MustParseRule("2-in-4")
	thresholds := theory.Phases(rule).Poisson
	sparse, dense := thresholds.Dynamic, thresholds.Spinodal
	for _, mean := range []float64{2.47, 2.50, 2.52, 3.45, 3.47, 3.50} {
		threshold := fmt.Sprintf("l_d = %.3f", sparse)
		if mean > (sparse+dense)/2 {
			threshold = fmt.Sprintf("l_l = %.3f", dense)
		}
		solved, seconds := solveTimes(l, planted{rule.String(), "poisson:" + figure(mean)}, l.size(4, 1), limit)
		row(figure(mean), threshold, solved, seconds)
	}
}
