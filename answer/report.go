package answer

import "github.com/quietplant/quietplant/internal/stats"

// Verdict is the judgement of a whole answer.
type Verdict string

// The verdicts. A claim of unsatisfiability is false or confirmed only when that has been proved.
const (
	Valid          Verdict = "valid"   // at least one model is a solution
	Invalid        Verdict = "invalid" // there are models, and none is a solution
	NoAnswer       Verdict = "no-answer"
	FalseUnsat     Verdict = "false-unsat"
	ConfirmedUnsat Verdict = "confirmed-unsat"
	UncheckedUnsat Verdict = "unchecked-unsat"
)

// Right reports whether the answer is proved right.
func (v Verdict) Right() bool { return v == Valid || v == ConfirmedUnsat }

// Report is what an answer holds. Its counts include a sample as often as it occurred.
type Report struct {
	Verdict      Verdict  `json:"verdict"`
	Reason       string   `json:"reason"`
	Form         Form     `json:"form,omitempty"`
	Claim        Claim    `json:"claim,omitempty"`
	Samples      int      `json:"samples"`
	Successes    int      `json:"successes"`
	Malformed    int      `json:"malformed"` // partial or contradictory; they are failures, and are in no bin
	FirstFailure string   `json:"first_failure,omitempty"`
	Histogram    []Bin    `json:"histogram"` // by increasing number of violated constraints
	Overlap      *Overlap `json:"overlap"`   // nil without [Options.Planted]
}

// Bin counts the samples that violate so many constraints.
type Bin struct {
	Violated int `json:"violated"`
	Samples  int `json:"samples"`
}

// Overlap is the share of variables on which samples agree with the planted solution or, for a symmetric rule, with
// the nearer of it and its complement.
type Overlap struct {
	Mean float64 `json:"mean"`
	Best float64 `json:"best"`
}

// Estimate is a figure with its 95% confidence interval.
type Estimate struct{ Value, Low, High float64 }

// SuccessRate is the share of the samples that are solutions, with Wilson's interval. It is NaN without samples.
func (r *Report) SuccessRate() Estimate {
	interval := stats.Wilson(r.Successes, r.Samples)
	return Estimate{float64(r.Successes) / float64(r.Samples), interval.Low, interval.High}
}

// TTS99 is the time to find a solution with probability 0.99, given the time of one sample, in the same unit.
// It is +Inf without a success, and then only the low end of its interval says anything.
func (r *Report) TTS99(perSample float64) Estimate {
	rate := r.SuccessRate()
	at := func(rate float64) float64 { return stats.TTS99(perSample, rate) }
	return Estimate{at(rate.Value), at(rate.High), at(rate.Low)}
}
