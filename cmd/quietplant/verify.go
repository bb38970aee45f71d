package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/answer"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/internal/store"
)

func init() { commands = append(commands, newVerify) }

type verifyFlags struct {
	common
	key       string
	form      answer.Form
	perSample time.Duration
}

func newVerify() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify FILE ANSWER",
		Short: "Check a solver's answer, or a sampler's many",
		Long: `Check a solver's answer, or a sampler's many.

FILE is the instance: .occ, any DIMACS CNF, or an OPB or BQM that quietplant wrote. ANSWER is the output of a SAT,
pseudo-Boolean, MIP, SMT or CP solver, lines of bits or spins, or a dimod SampleSet. Either may be "-".
The exit code is 0 if the answer holds a solution, or says rightly that there is none, and otherwise 1.`,
		Example: `  quietplant verify hard.cnf answer.txt
  cadical hard.cnf | quietplant verify hard.cnf -
  quietplant verify hard.bqm.json samples.json --key hard.bqm.json.key --time-per-sample 20us`,
		Args: operands("FILE", "ANSWER"),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Nothing is written but the verdict, so Ctrl-C need not wait for a pipe that stays silent.
			done := make(chan error, 1)
			go func() { done <- f.run(cmd, args[0], args[1]) }()
			select {
			case err := <-done:
				return err
			case <-cmd.Context().Done():
				return cmd.Context().Err()
			}
		},
	}
	cmd.Flags().StringVar(&f.key, "key", "", "report the overlap with the planted solution in this `file`")
	cmd.Flags().Func("answer-format", "read the answer in this `form`: "+answer.Forms()+" (default auto)",
		func(text string) (err error) {
			f.form, err = answer.ParseForm(text)
			return err
		})
	cmd.Flags().Func("time-per-sample", "report the TTS99 for samples of this `duration`", func(text string) (err error) {
		if f.perSample, err = time.ParseDuration(text); err != nil || f.perSample <= 0 {
			return errors.New("give a duration such as 20us or 1.5ms")
		}
		return nil
	})
	f.addTimeout(cmd, 10*time.Second, "search this `duration` to check a claim that there is no solution")
	f.addThreads(cmd)
	f.addJSON(cmd)
	cmd.Flags().BoolVarP(&f.quiet, "quiet", "q", false, "print only the verdict")
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command, instance, answerPath string) error {
	if instance == files.Standard && answerPath == files.Standard {
		return errors.New("only one of FILE and ANSWER can be standard input")
	}
	options := answer.Options{Form: f.form}
	if f.key != "" {
		key, err := ensemble.ReadKey(f.key)
		if err != nil {
			return err
		}
		options.Planted = key.Solution
	}
	problem, err := answer.Load(instance)
	if err != nil {
		return err
	}
	report, err := problem.VerifyFile(answerPath, options)
	switch {
	case errors.Is(err, answer.ErrAmbiguous):
		return fmt.Errorf("%w; say which with --answer-format", err)
	case errors.Is(err, answer.ErrOtherSolution):
		return fmt.Errorf("%s: %w", f.key, err)
	case err != nil:
		return err
	}
	if report.Verdict == answer.UncheckedUnsat {
		if err := f.settle(cmd, problem, report, instance); err != nil {
			return err
		}
	}
	if f.json {
		err = jsonOutput(cmd).Encode(f.jsonOf(report))
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), f.textOf(report, problem.Unit()))
	}
	if err == nil && !report.Verdict.Right() {
		return unfinished(nil)
	}
	return err
}

// settle tries the key that lies with the instance. It counts only if its solution checks out, so any is harmless.
func (f *verifyFlags) settle(cmd *cobra.Command, problem *answer.Problem, report *answer.Report, path string) error {
	var candidate csp.Assignment
	if key, err := ensemble.ReadKey(store.KeyOf(path)); err == nil {
		candidate = key.Solution
	}
	ctx, cancel := f.context(cmd)
	defer cancel()
	err := problem.Settle(ctx, report, candidate, f.threads)
	if errors.Is(err, context.DeadlineExceeded) {
		report.Reason += fmt.Sprintf(": our own search did not finish in %v (see --timeout). "+
			"If the instance is planted and is no twin, the solver is wrong, and --key will prove it", f.timeout)
		return nil
	}
	return err
}

func (f *verifyFlags) textOf(r *answer.Report, unit string) string {
	lines := []string{fmt.Sprintf("%s: %s", r.Verdict, r.Reason)}
	if f.quiet {
		return lines[0] + "\n"
	}
	if r.Samples > 1 {
		rate := r.SuccessRate()
		lines = append(lines, fmt.Sprintf("success rate: %.4g (95%% interval %.4g to %.4g)", rate.Value, rate.Low, rate.High))
	}
	if f.perSample > 0 && r.Samples > 0 {
		lines = append(lines, verifyTTS(r.TTS99(f.perSample.Seconds())))
	}
	if r.Overlap != nil && r.Samples > 1 {
		lines = append(lines, fmt.Sprintf("overlap with the planted solution: mean %.4g, best %.4g",
			r.Overlap.Mean, r.Overlap.Best))
	} else if r.Overlap != nil {
		lines = append(lines, fmt.Sprintf("overlap with the planted solution: %.4g", r.Overlap.Best))
	}
	if r.Samples > 1 {
		if r.FirstFailure != "" {
			lines = append(lines, "first failure: "+r.FirstFailure)
		}
		lines = append(lines, "", fmt.Sprintf("%20s  %9s", "violated "+unit+"s", "samples"))
		for _, bin := range r.Histogram {
			lines = append(lines, fmt.Sprintf("%20d  %9d", bin.Violated, bin.Samples))
		}
		if r.Malformed > 0 {
			lines = append(lines, fmt.Sprintf("%20s  %9d", "malformed", r.Malformed))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func verifyTTS(tts answer.Estimate) string {
	if math.IsInf(tts.Value, 1) {
		return fmt.Sprintf("TTS99: more than %.4g s (the low end of the 95%% interval)", tts.Low)
	}
	return fmt.Sprintf("TTS99: %.4g s (95%% interval %.4g to %.4g s)", tts.Value, tts.Low, tts.High)
}

type verifyJSON struct {
	Valid bool `json:"valid"`
	*answer.Report
	SuccessRate         *float64     `json:"success_rate"`
	SuccessRateInterval *[2]*float64 `json:"success_rate_interval"`
	TTS99               *float64     `json:"tts99"`
	TTS99Interval       *[2]*float64 `json:"tts99_interval"`
}

func (f *verifyFlags) jsonOf(r *answer.Report) verifyJSON {
	result := verifyJSON{Valid: r.Verdict.Right(), Report: r}
	if r.Samples > 0 {
		result.SuccessRate, result.SuccessRateInterval = verifyEstimate(r.SuccessRate())
	}
	if r.Samples > 0 && f.perSample > 0 {
		result.TTS99, result.TTS99Interval = verifyEstimate(r.TTS99(f.perSample.Seconds()))
	}
	return result
}

// verifyEstimate turns infinity into null.
func verifyEstimate(e answer.Estimate) (value *float64, interval *[2]*float64) {
	finite := func(x float64) *float64 {
		if math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	return finite(e.Value), &[2]*float64{finite(e.Low), finite(e.High)}
}
