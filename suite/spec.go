package suite

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/calibrate"
	"github.com/quietplant/quietplant/theory"
)

// The limits of a suite.
const (
	MaxCount  = 9999
	MinTarget = time.Millisecond
	MaxTarget = 7 * 24 * time.Hour
)

const defaultTarget = 30 * time.Second

// Spec defines a suite. All but Count and Seed is fixed once its folder exists.
type Spec struct {
	Rule    csp.Rule       `json:"problem"`
	Degrees theory.Degrees `json:"degrees"`
	// Solver is a command line, which gets no shell. {} stands for the instance, or {opb} and the like for it in that
	// format; {out} stands for a file in which the solver writes its answer. Empty means our own search, on one thread.
	Solver string `json:"solver"`
	Target Target `json:"target"` // 30 s by default
	N      int    `json:"n"`      // skips calibration; 0 to calibrate
	// Timeout limits each run. By default it is ten times the instance's target, and at least two seconds.
	Timeout time.Duration `json:"timeout"`

	Format            format.Format `json:"format"` // by default the solver's, or else CNF
	Ising             bool          `json:"ising"`
	CompetitionHeader bool          `json:"competition_header"` // of OPB
	Competition       bool          `json:"competition"`        // name the files HASH-NAME.cnf.xz

	Count int `json:"-"` // more than before extend the suite, unless it is a ladder
	// Seed is empty for a fresh one. Only the keys hold anything that is made from it.
	Seed string `json:"-"`
}

// Target is the median time to aim at or, if From and To differ, a ladder of times in equal ratios.
type Target struct{ From, To time.Duration }

// parseTarget reads "60s" or "1s..10m".
func parseTarget(text string) (Target, error) {
	low, high, ladder := strings.Cut(text, "..")
	if !ladder {
		high = low
	}
	from, fromErr := time.ParseDuration(strings.TrimSpace(low))
	to, toErr := time.ParseDuration(strings.TrimSpace(high))
	if fromErr != nil || toErr != nil {
		return Target{}, errors.New("give a duration such as 60s, or a ladder such as 1s..10m")
	}
	return Target{from, to}, Target{from, to}.check()
}

func (t Target) check() error {
	if t.From < MinTarget || t.To > MaxTarget || t.To < t.From {
		return fmt.Errorf("a target lies from %v to %v, and a ladder goes up", MinTarget, MaxTarget)
	}
	return nil
}

func (t Target) ladder() bool { return t.From != t.To }

func (t Target) String() string {
	if t.ladder() {
		return t.From.String() + ".." + t.To.String()
	}
	return t.From.String()
}

// MarshalText writes "1m0s" or "1s..10m0s".
func (t Target) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads "60s" or "1s..10m".
func (t *Target) UnmarshalText(text []byte) (err error) {
	*t, err = parseTarget(string(text))
	return err
}

// at is the time in seconds at a share of the way up the ladder.
func (t Target) at(share float64) float64 {
	return t.From.Seconds() * math.Pow(float64(t.To)/float64(t.From), share)
}

// target is the time in seconds that instance i should take.
func (s Spec) target(i int) float64 { return s.Target.at(float64(i) / float64(max(s.Count-1, 1))) }

func (s Spec) limit(target float64) time.Duration {
	return cmp.Or(s.Timeout, max(duration(10*target), 2*time.Second))
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func (s Spec) ensemble(n int) ensemble.Spec {
	return ensemble.Spec{Rule: s.Rule, N: n, Degrees: s.Degrees}
}

func (s Spec) formatOptions() format.Options {
	return format.Options{Ising: s.Ising, CompetitionHeader: s.CompetitionHeader}
}

func (s Spec) check() error {
	switch {
	case s.Rule.K() == 0 || s.Degrees.Mean() == 0:
		return errors.New("a suite needs a rule and degrees")
	case s.Count < 1 || s.Count > MaxCount:
		return fmt.Errorf("a suite has from 1 to %d instances, not %d", MaxCount, s.Count)
	case s.Target.ladder() && (s.N != 0 || s.Count < 2):
		return errors.New("a ladder needs at least two instances, and cannot have a fixed size")
	case s.Competition && s.Format != format.CNF:
		return fmt.Errorf("the SAT Competition takes cnf, not %s", s.Format)
	case s.Timeout < 0:
		return errors.New("the timeout is negative")
	}
	n := cmp.Or(s.N, calibrate.For(s.ensemble(0)).Smallest, s.Rule.K())
	if err := errors.Join(s.Target.check(), s.ensemble(n).Check()); err != nil {
		return err
	}
	return format.Check(s.Rule, n, int(float64(n)*s.Degrees.Mean())/s.Rule.K(), s.Format, s.formatOptions())
}
