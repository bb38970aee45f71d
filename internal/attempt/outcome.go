package attempt

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/quietplant/quietplant/answer"
	"github.com/quietplant/quietplant/internal/runner"
)

// Outcome is how an attempt ended. Journals store it.
type Outcome string

// Only Solved gives a time. TimedOut, GaveUp and Unchecked give a lower bound, and the others are failures.
const (
	Solved     Outcome = "solved" // a valid model, or a claim of unsatisfiability that our search confirmed
	TimedOut   Outcome = "timeout"
	GaveUp     Outcome = "gave-up" // it said "unknown", or none of its many samples is a solution
	Unchecked  Outcome = "unchecked-unsat"
	WrongModel Outcome = "wrong-model"
	FalseUnsat Outcome = "false-unsat"
	Crashed    Outcome = "crash"
	NoAnswer   Outcome = "no-answer"
	Flooded    Outcome = "output-limit"
)

// Failures lists the outcomes that are the solver's fault.
func Failures() []Outcome { return []Outcome{WrongModel, FalseUnsat, Crashed, NoAnswer, Flooded} }

// Failure reports whether the outcome is the solver's fault, and so says nothing about its speed.
func (o Outcome) Failure() bool { return slices.Contains(Failures(), o) }

// Result is a judged run.
type Result struct {
	Outcome Outcome
	Seconds float64 // wall-clock time, whatever the outcome
	Reason  string  // why it is not Solved
	Output  []byte
	// TTS99 is NaN unless the solver is a sampler: it printed several samples, and claimed nothing of them.
	TTS99       float64
	SuccessRate float64
	SelfTimed   bool // the TTS99 rests on the sampler's own "c sampling-seconds" line, and not on Seconds
}

// NoAnswerHint is advice for a solver that ends well and prints no model.
const NoAnswerHint = "it must print its model, or write it to a file named by {out}, as in 'minisat {} {out}'"

func newResult(run runner.Result, outcome Outcome, reason string) Result {
	if run.LastWord != "" && (outcome == Crashed || outcome == NoAnswer) {
		reason += fmt.Sprintf("; it said %q", run.LastWord)
	}
	return Result{outcome, run.Seconds, reason, run.Answer, math.NaN(), math.NaN(), false}
}

// unfinished judges a run that did not exit by itself. Whatever it printed does not count.
func unfinished(run runner.Result) Result {
	switch run.Ending {
	case runner.TimedOut:
		return newResult(run, TimedOut, fmt.Sprintf("no answer in %.3g s", run.Seconds))
	case runner.Flooded:
		run.Answer = nil
		return newResult(run, Flooded, fmt.Sprintf("it wrote more than %d MiB", runner.MaxOutput>>20))
	}
	return newResult(run, Crashed, run.Status)
}

func judge(run runner.Result, r *answer.Report) Result {
	// Solvers exit with 10 or 20, and clasp with 30. Other codes count only against a run that has no right answer.
	crashed := !slices.Contains([]int{0, 10, 20, 30}, run.ExitCode) && r.Claim != answer.ClaimsUnknown
	sampler := r.Samples > 1 && r.Claim != answer.ClaimsSatisfiable && r.Claim != answer.ClaimsUnsatisfiable
	var result Result
	switch {
	case r.Verdict == answer.FalseUnsat:
		return newResult(run, FalseUnsat, r.Reason)
	case r.Verdict == answer.UncheckedUnsat:
		return newResult(run, Unchecked, r.Reason)
	case r.Verdict == answer.Valid && r.Successes < r.Samples && !sampler:
		return newResult(run, WrongModel, r.FirstFailure)
	case r.Verdict.Right():
		result = newResult(run, Solved, "")
	case crashed:
		return newResult(run, Crashed, run.Status)
	case r.Claim == answer.ClaimsUnknown || sampler && r.Malformed < r.Samples:
		result = newResult(run, GaveUp, r.Reason)
	case r.Verdict == answer.NoAnswer:
		return newResult(run, NoAnswer, "its "+r.Reason)
	case r.Samples > 1:
		return newResult(run, WrongModel, r.FirstFailure)
	default:
		return newResult(run, WrongModel, r.Reason)
	}
	if sampler {
		seconds := run.Seconds
		if own, ok := samplingSeconds(run.Answer); ok {
			seconds, result.SelfTimed = own, true
		}
		result.TTS99, result.SuccessRate = r.TTS99(seconds/float64(r.Samples)).Value, r.SuccessRate().Value
	}
	return result
}

// SamplingLine starts the line by which a sampler says how many seconds all its samples took. Its start-up, or its
// wait for a remote machine, would otherwise count as sampling.
const SamplingLine = "c sampling-seconds"

// samplingSeconds adds up the lines, as a sampler may print one for each batch. One bad line voids them all.
func samplingSeconds(output []byte) (total float64, ok bool) {
	for line := range bytes.Lines(output) {
		if text, found := bytes.CutPrefix(line, []byte(SamplingLine)); found {
			seconds, err := strconv.ParseFloat(string(bytes.TrimSpace(text)), 64)
			if err != nil || !(seconds > 0) || math.IsInf(seconds, 1) {
				return 0, false
			}
			total += seconds
		}
	}
	return total, total > 0
}
