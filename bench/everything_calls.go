//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/quietplant/quietplant/answer"
	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/certify"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/quantum"
	"github.com/quietplant/quietplant/solve"
	"github.com/quietplant/quietplant/suite"
	"github.com/quietplant/quietplant/theory"
	"github.com/quietplant/quietplant/walk"
)

// callInput is what a library call may use.
type callInput struct {
	spec      ensemble.Spec // its N is the job's size
	in        *csp.Instance // if the job's set-up made one
	dir, seed string
}

func errorOf[T any](_ T, err error) error { return err }

func libraryCalls(ctx context.Context, c callInput) map[string]func() error {
	rule, degrees, size, out := c.spec.Rule, c.spec.Degrees, c.spec.N, filepath.Join(c.dir, "out")
	wide := func() csp.Rule { return csp.MustParseRule(fmt.Sprint("3-in-", size)) }
	return map[string]func() error{
		"ensemble.Generate": func() error {
			_, _, err := ensemble.Generate(ctx, c.spec, c.seed, 0)
			return err
		},
		"certify.Generate": func() error { return errorOf(certify.Generate(ctx, c.spec, c.seed, certify.Options{})) },
		"format.ReadFile":  func() error { return errorOf(format.ReadFile(filepath.Join(c.dir, "in.occ"))) },
		"format.Write":     func() error { return format.Write(ctx, io.Discard, c.in, format.Occ, format.Options{}) },
		"answer.Verify": func() error {
			file, err := os.Open(filepath.Join(c.dir, "answer"))
			check(err)
			return errorOf(answer.NewProblem(c.in).Verify(file, file.Name(), answer.Options{}))
		},
		"exact.Count":    func() error { return errorOf(exact.Count(ctx, c.in, exact.Options{})) },
		"exact.Estimate": func() error { return errorOf(exact.Estimate(ctx, c.in)) },
		"bp.Run":         func() error { return errorOf(bp.Run(ctx, c.in, bp.Options{MaxSweeps: 100, Tolerance: bp.Off})) },
		"walk.Search":    func() error { return errorOf(walk.Search(ctx, c.in, walk.Options{MaxSweeps: 20})) },
		"solve.Solve":    func() error { return errorOf(solve.Solve(ctx, c.in, solve.Options{})) },
		"quantum.Gap":    func() error { return errorOf(quantum.Gap(ctx, c.in, quantum.Options{})) },
		"theory.Phases":  func() error { return errorOf(theory.Phases(wide()), nil) },
		"theory.Assess": func() error {
			degrees, err := theory.Regular(size / 2)
			return errorOf(theory.Assess(wide(), degrees), err)
		},
		"theory.Reconstruct": func() error {
			return errorOf(theory.Reconstruct(ctx, rule, degrees, theory.Tree{Population: size, Noise: 0.01, Seed: c.seed}))
		},
		"experiment.Run": func() error {
			return errorOf(experiment.Run(ctx, out, experiment.Spec{
				Rule: rule, Sizes: []int{42}, Degrees: []theory.Degrees{degrees}, Measure: &experiment.Count{},
				Trials: size, Seed: c.seed,
			}, experiment.Options{}))
		},
		"suite.Run": func() error {
			return errorOf(suite.Run(ctx, out, suite.Spec{
				Rule: rule, Degrees: degrees, N: 70, Count: size, Seed: c.seed,
				Target: suite.Target{From: time.Minute, To: time.Minute},
			}, suite.Options{}))
		},
	}
}

// timeCall is the whole work of a child process, so that the peak memory is that of one call and its input. Given a
// rule, degrees, a size and a folder, it prints the call's seconds on the clock and on the processors.
func timeCall(name, seed string, args []string) {
	c := callInput{dir: args[3], seed: seed}
	var err error
	c.spec.N, err = strconv.Atoi(args[2])
	check(err)
	if args[0] != "" {
		c.spec.Rule = csp.MustParseRule(args[0])
		c.spec.Degrees, err = theory.ParseDegrees(args[1])
		check(err)
	}
	path := filepath.Join(c.dir, "in.occ")
	if _, absent := os.Stat(path); absent == nil && name != "format.ReadFile" {
		c.in, err = format.ReadFile(path)
		check(err)
	}
	call := libraryCalls(context.Background(), c)[name]
	start, cpu := time.Now(), cpuTime()
	check(call())
	fmt.Println(time.Since(start).Seconds(), (cpuTime() - cpu).Seconds())
}

func cpuTime() time.Duration {
	var used syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
