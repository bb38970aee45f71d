//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quietplant/quietplant/suite"
)

func init() { groups["suite"] = benchSuite }

// benchSuite makes nine suites through the command, in about ten minutes.
func benchSuite(l *lab) {
	type job struct {
		rule, solver string
		manifest     suite.Manifest
	}
	var jobs []job
	for _, rule := range []string{"1-in-5", "3-in-6", "2-in-4"}[l.size(0, 2):] {
		for _, solver := range []string{"cadical -q {}", "minisat {} {out}", "clasp {opb}"} {
			jobs = append(jobs, job{rule: rule, solver: solver})
		}
	}
	// A run above the median does not move it, so a short timeout only saves time.
	target, count := time.Duration(l.size(5000, 50))*time.Millisecond, l.size(10, 3)
	timeout := max(4*target, time.Second)
	inPairs(len(jobs), func(i int) {
		made := l.run(l.quietplant, "suite", jobs[i].rule, "--solver", jobs[i].solver, "--target", target.String(),
			"--count", strconv.Itoa(count), "--timeout", timeout.String(), "--certify-timeout", target.String(),
			"--threads", "1", "--seed", l.seed("suite", i), "--json", "-o", l.path(fmt.Sprint("suite-", i)))
		check(json.Unmarshal([]byte(made.stdout), &jobs[i].manifest))
	})

	table(fmt.Sprintf("Suites calibrated to %v", target),
		"Rule", "Solver", "N", "Calibration, s", "Median, s", "Median / target", "Certified")
	within := map[float64]int{}
	for _, j := range jobs {
		m, seconds, certified := &j.manifest, math.Inf(1), 0
		if m.MedianSeconds != nil {
			seconds = *m.MedianSeconds
		}
		for _, entry := range m.Instances {
			if entry.Certified {
				certified++
			}
		}
		ratio := seconds / target.Seconds()
		for _, factor := range []float64{2, 4} {
			if ratio <= factor && ratio >= 1/factor {
				within[factor]++
			}
		}
		row(j.rule, "`"+j.solver+"`", m.Span(func(e suite.Entry) int { return e.N }), figure(m.CalibrationSeconds),
			figure(seconds), figure(ratio), fmt.Sprintf("%d of %d", certified, count))
	}
	fmt.Printf("\nOf %d suites, %d are within 2× of the target and %d within 4×. Each has %d instances, and the median "+
		"is of the suite's own wall-clock times. Two suites were made at a time, with `--timeout %v` and "+
		"`--certify-timeout %v` on one thread. CaDiCaL is %s.\n",
		len(jobs), within[2], within[4], count, timeout, target, cadicalVersion(l))
}

// inPairs runs two jobs at a time.
func inPairs(jobs int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(2)
	for i := range jobs {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	check(group.Wait())
}
