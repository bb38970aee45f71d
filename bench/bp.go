//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/theory"
)

func init() { groups["bp"] = bpGroup }

// bpFamily is a planted ensemble, with degrees as theory.ParseDegrees reads them.
type bpFamily struct{ rule, degrees string }

// write draws an instance of about n variables, and saves it under each of the names.
func (f bpFamily) write(l *lab, n, trial int, names ...string) *csp.Instance {
	degrees, err := theory.ParseDegrees(f.degrees)
	check(err)
	spec := ensemble.Spec{Rule: csp.MustParseRule(f.rule), N: n, Degrees: degrees}
	_, spec.N = spec.Nearest()
	in, _, err := ensemble.Generate(context.Background(), spec, l.seed(f.rule+" "+f.degrees, n, trial), 0)
	check(err)
	for _, name := range names {
		kind, err := format.ForPath(name)
		check(err)
		file, err := os.Create(l.path(name))
		check(err)
		check(format.Write(context.Background(), file, in, kind, format.Options{}))
		check(file.Close())
	}
	return in
}

func bpGroup(l *lab) {
	const name = "bp.occ"
	table("Belief propagation on one thread, in millions of messages a second, without set-up",
		"Rule", "Degree", "N", "plain.c", "quietplant", "Ratio", "Portable kernel", "Ratio", "Paper's schedule")
	medium := l.size(100_000, 2000)
	for _, c := range []struct {
		bpFamily
		n int
	}{
		{bpFamily{"2-in-4", "3"}, 1000}, {bpFamily{"2-in-4", "3"}, medium}, {bpFamily{"2-in-4", "3"}, 100 * medium},
		{bpFamily{"1-in-5", "3"}, medium}, {bpFamily{"3-in-6", "4"}, medium}, {bpFamily{"0010100", "5"}, medium},
		{bpFamily{"01001010", "5"}, medium}, {bpFamily{"4-in-8", "5"}, medium}, {bpFamily{"001010010", "5"}, medium},
		{bpFamily{"6-in-12", "6"}, medium},
	} {
		in := c.write(l, c.n, 0, name)
		slow := max(2, l.size(20_000_000, 100_000)/len(in.Legs()))
		var plain float64
		_, err := fmt.Sscanf(l.run(l.plain, "bp", l.path(name), strconv.Itoa(slow)).stderr, "bp: %g", &plain)
		check(err)
		plain /= 1e6
		ours := bpRate(in, kernel.Best(), bp.Options{Threads: 1, MaxSweeps: min(15*slow, 100_000)})
		portable := bpRate(in, kernel.Portable, bp.Options{Threads: 1, MaxSweeps: slow})
		paper := bpRate(in, kernel.Portable, bp.Options{Schedule: bp.Sequential, MaxSweeps: slow})
		row(c.rule, c.degrees, strconv.Itoa(in.N()), figure(plain), figure(ours), figure(ours/plain),
			figure(portable), figure(portable/plain), figure(paper))
	}

	table("Belief propagation for 2-in-4 at degree 3: threads, and the peak memory of the whole command",
		"N", "One thread", "Two threads", "Ratio", "Bytes an edge")
	for _, n := range []int{10 * medium, 40 * medium} {
		in := bpFamily{"2-in-4", "3"}.write(l, n, 0, name)
		sweeps := l.size(200_000_000, 200_000) / n
		one := bpRate(in, kernel.Best(), bp.Options{Threads: 1, MaxSweeps: max(2, sweeps)})
		two := bpRate(in, kernel.Best(), bp.Options{Threads: 2, MaxSweeps: max(2, sweeps)})
		bpForgetPeak()
		run := l.run(l.quietplant, "solve", l.path(name), "--method", "bp", "--max-sweeps", "5")
		row(strconv.Itoa(n), figure(one), figure(two), figure(two/one), figure(float64(run.peakBytes)/float64(3*n)))
	}
}

// bpForgetPeak resets this process's peak memory, which Linux would count in that of every later child.
func bpForgetPeak() {
	debug.FreeOSMemory()
	if runtime.GOOS == "linux" {
		check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	}
}

// bpRate times MaxSweeps sweeps after a first one, from the start that plain.c uses, in millions of messages a second.
func bpRate(in *csp.Instance, kind kernel.Kind, options bp.Options) float64 {
	const variable = "QUIETPLANT_KERNEL"
	defer func(old string) { check(os.Setenv(variable, old)) }(os.Getenv(variable))
	check(os.Setenv(variable, kind.String()))
	var start time.Time
	messages := float64(options.MaxSweeps * len(in.Legs()))
	options.MaxSweeps, options.Tolerance, options.Start = options.MaxSweeps+1, bp.Off, bp.Uniform(0.5)
	options.Trace = func(r *bp.Result) {
		if r.Sweeps == 1 {
			start = time.Now()
		}
	}
	_, err := bp.Run(context.Background(), in, options)
	check(err)
	return messages / time.Since(start).Seconds() / 1e6
}
