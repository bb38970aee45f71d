//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func init() { groups["generate"] = generateGroup }

func generateGroup(l *lab) {
	generateAgainstPlain(l)
	generateOthers(l)
}

func generateAgainstPlain(l *lab) {
	table("generate to a .occ file, whole process (medians; the floors are 3× and 16 bytes an edge)",
		"Problem", "N", "plain.c (s)", "quietplant (s)", "Speed-up", "On one thread", "Bytes an edge")
	for _, c := range []struct{ r, k, degree, n, runs int }{
		{2, 4, 3, 1_000_000, 5}, {2, 4, 3, 3_000_000, 3}, {2, 4, 3, 10_000_000, 3}, {4, 8, 5, 2_000_000, 3},
	} {
		n, problem := l.size(c.n, 4000), fmt.Sprintf("%d-in-%d", c.r, c.k)
		var plain, ours, single, peaks []float64
		for run := range l.size(c.runs, 1) {
			// The shell only opens the file, and then becomes the program.
			plain = append(plain, generateRun(l, "sh", "-c", `exec "$@" > "$0"`, l.path("generated.occ"), l.plain, "gen",
				fmt.Sprint(c.r), fmt.Sprint(c.k), fmt.Sprint(c.degree), fmt.Sprint(n), fmt.Sprint(run+1)).seconds)
			args := generateArgs(l, run, n, fmt.Sprint(problem, " --degree ", c.degree))
			used := generateRun(l, args...)
			ours, peaks = append(ours, used.seconds), append(peaks, float64(used.peakBytes))
			single = append(single, generateRun(l, append(args, "--threads", "1")...).seconds)
		}
		row(fmt.Sprint(problem, ", degree ", c.degree), fmt.Sprint(n), figure(median(plain)), figure(median(ours)),
			figure(median(plain)/median(ours))+"×", figure(median(plain)/median(single))+"×",
			figure(slices.Max(peaks)/float64(n*c.degree)))
	}
}

func generateOthers(l *lab) {
	table("generate at other sizes, whole process (medians; the floor for N = 200 is 20 ms)",
		"Arguments", "N", "Time (ms)", "Peak memory (MB)")
	for _, c := range []struct {
		args    string
		n, runs int
	}{
		{"2-in-4", 200, 21},
		{"2-in-4 --poisson 3.2", 10_000_000, 3},
		{"0010100 --degree 46", 600_000, 3},
		{"2-in-4", 100_000_000, 1},
	} {
		n := l.size(c.n, min(c.n, 600))
		var seconds, peaks []float64
		for run := range l.size(c.runs, 1) {
			used := generateRun(l, generateArgs(l, run, n, c.args)...)
			seconds, peaks = append(seconds, used.seconds), append(peaks, float64(used.peakBytes))
		}
		row("`"+c.args+"`", fmt.Sprint(n), figure(1000*median(seconds)), figure(slices.Max(peaks)/1e6))
	}
}

func generateArgs(l *lab, run, n int, ensemble string) []string {
	return append([]string{
		l.quietplant, "generate", "-n", fmt.Sprint(n), "--seed", l.seed("generate", run), "-o", l.path("generated.occ"),
	}, strings.Fields(ensemble)...)
}

// generateRun removes what the program wrote, so that no run pays for flushing an earlier one.
func generateRun(l *lab, args ...string) usage {
	used := l.run(args...)
	written, err := filepath.Glob(l.path("generated.occ*"))
	check(err)
	for _, path := range written {
		check(os.Remove(path))
	}
	return used
}
