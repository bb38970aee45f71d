//go:build unix

package main

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/theory"
)

func init() {
	groups["sweep"] = func(l *lab) {
		sweepOverhead(l)
		sweepCores(l)
		sweepReport(l)
	}
}

// A fixed number of BP sweeps makes trials of equal length, about a millisecond.
const sweepN, sweepDegree, sweepSweeps = 500, 3, 200

// sweepOverhead takes turns between the engine and a bare loop that does the same work and keeps nothing.
func sweepOverhead(l *lab) {
	ctx, trials := context.Background(), l.size(2000, 10)
	degrees, err := theory.Regular(sweepDegree)
	check(err)
	spec := ensemble.Spec{Rule: csp.MustParseRule("2-in-4"), N: sweepN, Degrees: degrees}
	var bare, engine, added []float64
	for round := range l.size(7, 1) {
		start := time.Now()
		for trial := range trials {
			seed := l.seed("bare", round, trial)
			in, key, err := ensemble.Generate(ctx, spec, seed, 1)
			check(err)
			end, err := bp.Run(ctx, in, bp.Options{Seed: seed, Threads: 1, Tolerance: bp.Off, MaxSweeps: sweepSweeps})
			check(err)
			end.Uniform()
			end.Overlap(key.Solution)
		}
		bare, start = append(bare, time.Since(start).Seconds()), time.Now()
		sweep, err := experiment.Create(l.path("overhead"+strconv.Itoa(round)), experiment.Spec{
			Rule: spec.Rule, Sizes: []int{sweepN}, Degrees: []theory.Degrees{degrees}, Trials: trials,
			Measure: &experiment.BP{Tolerance: bp.Off, MaxSweeps: sweepSweeps}, Seed: l.seed("engine", round),
		})
		check(err)
		check(sweep.Run(ctx, experiment.Options{Threads: 1}))
		engine = append(engine, time.Since(start).Seconds())
		added = append(added, 100*(engine[round]/bare[round]-1))
	}
	table("What the sweep engine adds to a short trial", "Bare loop, ms a trial", "Sweep, ms a trial", "Added, %")
	row(figure(1000*median(bare)/float64(trials)), figure(1000*median(engine)/float64(trials)), figure(median(added)))
}

func sweepCores(l *lab) {
	table("A sweep on one core and on two", "Trials", "One thread, s", "Two threads, s", "Speed-up")
	trials := strconv.Itoa(l.size(4000, 10))
	for c, measure := range []string{
		"bp --tolerance 0 --max-sweeps " + strconv.Itoa(sweepSweeps) + " -n " + strconv.Itoa(sweepN),
		"count -n 96",
	} {
		var seconds [2][]float64
		for round := range l.size(5, 1) {
			for i, threads := range []string{"1", "2"} {
				args := append([]string{l.quietplant}, strings.Fields("sweep 2-in-4 --measure "+measure)...)
				dir := l.path("cores" + l.seed("folder", c, round, i))
				args = append(args, "--trials", trials, "--threads", threads, "--seed", l.seed("cores", round), "-o", dir)
				seconds[i] = append(seconds[i], l.run(args...).seconds)
			}
		}
		one, two := median(seconds[0]), median(seconds[1])
		row(trials+" of `"+measure+"`", figure(one), figure(two), figure(one/two))
	}
}

func sweepReport(l *lab) {
	const points = 20
	dir, trials := l.path("million"), l.size(1_000_000, 100)
	sweep := []string{
		l.quietplant, "sweep", "2-in-4", "--measure", "count", "-n", "8:24:4", "--degree", "3:6",
		"--trials", strconv.Itoa(trials / points), "--seed", l.seed("million"), "-o", dir,
	}
	table("A sweep of "+strconv.Itoa(trials)+" tiny trials", "Step", "Seconds", "Peak MB")
	step := func(name string, u usage) { row(name, figure(u.seconds), figure(float64(u.peakBytes)/1e6)) }
	step("Run it", l.run(sweep...))
	step("Resume it, with nothing left to do", l.run(sweep...))
	step("Report, with plots", l.run(l.quietplant, "report", dir))
}
