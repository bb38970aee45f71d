package suite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/internal/stats"
	"github.com/quietplant/quietplant/theory"
)

const (
	manifestFile, descriptionFile = "manifest.json", "description.txt"
	manifestFormat                = 1
)

// Manifest describes a suite. Its JSON holds nothing that helps to find a solution.
type Manifest struct {
	Version int            `json:"version"`
	Problem string         `json:"problem"`
	Rule    csp.Rule       `json:"vector"`
	Degrees theory.Degrees `json:"degrees"`
	Format  format.Format  `json:"format"`
	Hard    bool           `json:"hard"`    // as the theory says of large instances of the family
	Verdict string         `json:"verdict"` // the same in words
	Solver  string         `json:"solver"`  // empty for our own search
	Target  *Target        `json:"target"`  // nil for a fixed size
	// MedianSeconds leaves out failures. It is nil if it depends on a run that did not finish.
	MedianSeconds      *float64 `json:"median_seconds"`
	Complete           bool     `json:"complete"`
	Instances          []Entry  `json:"instances"`
	Calibration        []Probe  `json:"calibration"`
	CalibrationSeconds float64  `json:"calibration_seconds"`
}

// Entry describes one instance.
type Entry struct {
	File          string  `json:"file"` // in instances/
	N             int     `json:"n"`
	M             int     `json:"m"`
	Variables     int     `json:"variables"`         // with the format's auxiliary ones
	Clauses       int     `json:"clauses,omitempty"` // of a CNF
	Bytes         int64   `json:"bytes"`
	SHA256        string  `json:"sha256"`
	GBDHash       string  `json:"gbd_hash,omitempty"` // of a CNF
	FreeDimension *int    `json:"free_dimension"`     // what Gaussian elimination leaves; nil if not computed
	Certified     bool    `json:"certified"`          // a finished count found no other solution
	Target        float64 `json:"target_seconds,omitempty"`
	Timing
}

// Probe is a run on an instance that served calibration only.
type Probe struct {
	N int `json:"n"`
	Timing
}

// Timing is how the solver did.
type Timing struct {
	// Outcome is "solved"; "timeout" or "gave-up"; or one of the failures "wrong-model", "false-unsat", "crash",
	// "no-answer" and "output-limit".
	Outcome      string   `json:"outcome"`
	Seconds      *float64 `json:"seconds"`                 // nil unless solved
	StoppedAfter float64  `json:"stopped_after,omitempty"` // seconds, at a timeout or on giving up
	Reason       string   `json:"-"`                       // may quote the solver's output, so it is not published
}

func newTiming(outcome attempt.Outcome, seconds float64, reason string) Timing {
	t := Timing{Outcome: string(outcome), Reason: reason}
	if seconds = math.Round(seconds*1e6) / 1e6; outcome == attempt.Solved {
		t.Seconds = &seconds
	} else if !outcome.Failure() {
		t.StoppedAfter = seconds
	}
	return t
}

// Failed reports a fault of the solver, as opposed to its being slow.
func (t Timing) Failed() bool { return attempt.Outcome(t.Outcome).Failure() }

// censored is the time, or +Inf without one.
func (t Timing) censored() float64 {
	if t.Seconds == nil {
		return math.Inf(1)
	}
	return *t.Seconds
}

func (t Timing) String() string {
	switch {
	case t.Seconds != nil:
		return fmt.Sprintf("solved in %.3g s", *t.Seconds)
	case t.Failed():
		return t.Outcome + ": " + t.Reason
	}
	return fmt.Sprintf("%s after %.3g s", t.Outcome, t.StoppedAfter)
}

func (m *maker) manifest() *Manifest {
	verdict := theory.Assess(m.Rule, m.Degrees)
	manifest := &Manifest{
		Version: manifestFormat, Problem: m.Rule.String(), Rule: m.Rule, Degrees: m.Degrees, Format: m.Format,
		Hard: verdict.Hard, Verdict: verdict.String(), Solver: m.Solver, Complete: len(m.entries) == m.Count,
		Instances: []Entry{}, Calibration: m.probes, CalibrationSeconds: math.Round(m.search.Spent()*1e3) / 1e3,
	}
	if m.N == 0 {
		manifest.Target = &m.Target
	}
	for _, i := range slices.Sorted(maps.Keys(m.entries)) {
		manifest.Instances = append(manifest.Instances, m.entries[i])
	}
	if median := manifest.median(Entry.censored); median < math.Inf(1) {
		manifest.MedianSeconds = &median
	}
	return manifest
}

// median leaves out the failures.
func (m *Manifest) median(value func(Entry) float64) float64 {
	var values []float64
	for _, entry := range m.Instances {
		if !entry.Failed() {
			values = append(values, value(entry))
		}
	}
	return stats.Median(values)
}

// Failures lists the solver's faults, in calibration and on the suite, a line each.
func (m *Manifest) Failures() []string {
	var lines []string
	for _, probe := range m.Calibration {
		if probe.Failed() {
			lines = append(lines, fmt.Sprintf("calibration at N = %d: %v", probe.N, probe.Timing))
		}
	}
	for _, entry := range m.Instances {
		if entry.Failed() {
			lines = append(lines, fmt.Sprintf("%s: %v", entry.File, entry.Timing))
		}
	}
	return lines
}

// Caveats says, a line each, what should be known before the suite is published.
func (m *Manifest) Caveats() []string {
	var lines []string
	if !m.Hard {
		lines = append(lines, "this family is "+m.Verdict)
	}
	if open := len(m.Instances) - m.certified(); open > 0 {
		lines = append(lines, fmt.Sprintf("%d of %d instances are not certified to have a unique solution, and are marked so",
			open, len(m.Instances)))
	}
	if m.Target == nil {
		return lines
	}
	switch ratio := m.median(func(e Entry) float64 { return e.censored() / e.Target }); {
	case math.IsInf(ratio, 1):
		lines = append(lines, "the target was missed: at least half of the runs did not finish")
	case ratio > 2 || ratio < 0.5:
		lines = append(lines, fmt.Sprintf("the target was missed: the median time is %.2g times it", ratio))
	}
	return lines
}

func (m *Manifest) certified() int {
	return len(slices.DeleteFunc(slices.Clone(m.Instances), func(e Entry) bool { return !e.Certified }))
}

func (m *Manifest) write(dir string) error {
	if len(m.Instances) == 0 {
		return nil
	}
	replace := files.Options{Force: true}
	return cmp.Or(
		files.Write(filepath.Join(dir, manifestFile), replace, func(w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetIndent("", "  ")
			encoder.SetEscapeHTML(false)
			return encoder.Encode(m)
		}),
		files.Write(filepath.Join(dir, descriptionFile), replace, func(w io.Writer) error {
			_, err := io.WriteString(w, m.description())
			return err
		}))
}
