//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
)

func init() { groups["bp"] = bpGroup }

func bpGroup(l *lab) {
	const name = "bp.occ"
	table("Belief propagation on one thread, in millions of messages a second, without set-up",
		"Rule", "Degree", "N", "plain.c", "quietplant", "Ratio", "Portable kernel", "Ratio", "Paper's schedule")
	medium := l.size(100_000, 2000)
	for _, c := range []struct {
		planted
		n int
	}{
		{planted{"2-in-4", "3"}, 1000}, {planted{"2-in-4", "3"}, medium}, {planted{"2-in-4", "3"}, 100 * medium},
		{planted{"1-in-5", "3"}, medium}, {planted{"3-in-6", "4"}, medium}, {planted{"0010100", "5"}, medium},
		{planted{"01001010", "5"}, medium}, {planted{"4-in-8", "5"}, medium}, {planted{"001010010", "5"}, medium},
		{planted{"6-in-12", "6"}, medium},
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
		in := planted{"2-in-4", "3"}.write(l, n, 0, name)
		sweeps := l.size(200_000_000, 200_000) / n
		one := bpRate(in, kernel.Best(), bp.Options{Threads: 1, MaxSweeps: max(2, sweeps)})
		two := bpRate(in, kernel.Best(), bp.Options{Threads: 2, MaxSweeps: max(2, sweeps)})
		run := l.run(l.quietplant, "solve", l.path(name), "--method", "bp", "--max-sweeps", "5")
		row(strconv.Itoa(n), figure(one), figure(two), figure(two/one), figure(float64(run.peakBytes)/float64(3*n)))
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
