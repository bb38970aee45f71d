// Package calibrate finds the size at which a solver's median time meets a target. Make a [Search], alternate
// [Search.Next] with [Search.Add], and ask [Search.Size]. It runs nothing itself, so its times may be simulated.
package calibrate

import (
	"math"

	"github.com/quietplant/quietplant/internal/stats"
)

const (
	// A search may cost this many times its target, and a few seconds for starting processes.
	budgetTargets, budgetSeconds = 10, 2
	maxProbes                    = 120
	patience                     = 5    // a probe's time limit, over the time that it aims at
	leastLimit                   = 0.25 // seconds; a shorter limit would measure the machine's hiccups
	// Sizes grow by a fixed factor until a run takes this share of the target.
	rampFactor, rampEnd = 1.25, 1. / 32
	// No size is chosen beyond the largest solved one by more than these factors, in time and in N.
	reachInTime, reachInSize = 6, 2
)

// aims are the times of successive probes, as shares of the target. Short runs are cheap and give the slope;
// long ones shorten the extrapolation.
var aims = [...]float64{1. / 16, 1. / 4, 1. / 8, 1. / 2}

// Run is one timing. If it is not Solved, Seconds is only a lower bound.
type Run struct {
	N       int
	Seconds float64
	Solved  bool
}

// Search holds the timings of one solver on one family.
type Search struct {
	Target   float64             // seconds
	Smallest int                 // the size to start from
	Nearest  func(n float64) int // the possible size that is closest to n

	runs    []Run
	startUp float64 // the fastest solved run
	solved  int     // the largest solved size
	ramped  bool
	probes  int
	spent   float64
}

// Budget is the most that the probes may cost, in seconds.
func (s *Search) Budget() float64 { return budgetTargets*s.Target + budgetSeconds }

// Spent is what the probes have cost so far.
func (s *Search) Spent() float64 { return s.spent }

// Next gives the size and the time limit of the next probe, or false once the budget is used up.
func (s *Search) Next() (n int, limit float64, ok bool) {
	aim := max(aims[s.probes%len(aims)]*s.Target, min(s.Target, 2*s.startUp))
	left := s.Budget() - s.spent
	if s.probes >= maxProbes || left < aim {
		return 0, 0, false
	}
	if s.ramped || s.solved == 0 {
		n = s.Size(aim)
	} else {
		n = max(s.Nearest(rampFactor*float64(s.solved)), s.after(s.solved))
	}
	return n, min(max(patience*aim, leastLimit), left), true
}

// Charge counts a probe against the budget, whether or not it gave a timing.
func (s *Search) Charge(seconds float64) { s.probes, s.spent = s.probes+1, s.spent+seconds }

// Add takes a timing, from a probe or from later work.
func (s *Search) Add(run Run) {
	run.Seconds = max(run.Seconds, 1e-6)
	s.runs = append(s.runs, run)
	if run.Solved && (s.solved == 0 || run.Seconds < s.startUp) {
		s.startUp = run.Seconds
	}
	if run.Solved {
		s.solved = max(s.solved, run.N)
	}
	s.ramped = s.ramped || !run.Solved || run.Seconds > max(rampEnd*s.Target, min(2*s.startUp, s.Target))
}

// Size is the possible size whose median time is closest to the given one, as far as the timings reach.
func (s *Search) Size(seconds float64) int {
	if s.solved == 0 {
		return s.Smallest
	}
	line, solved := s.fit(seconds), float64(s.solved)
	wanted := sizeAt(line, s.height(seconds))
	reach := min(solved+math.Log(reachInTime)/line.Slope, reachInSize*solved)
	// Where possible sizes are far apart, the next one is always within reach.
	reach = max(reach, float64(s.after(s.solved)))
	return s.Nearest(max(min(wanted, reach), float64(s.Smallest)))
}

// Doubling is the fitted number of variables that doubles the time, near the target. There must be a timing.
func (s *Search) Doubling() float64 { return math.Ln2 / s.fit(s.Target).Slope }

// after is the next possible size, or n if there is none.
func (s *Search) after(n int) int {
	for step := 1; step <= n; step *= 2 {
		if next := s.Nearest(float64(n + step)); next > n {
			return next
		}
	}
	return n
}

// height is the logarithm of a time without the start-up. Much less than the start-up cannot be measured.
func (s *Search) height(seconds float64) float64 {
	return math.Log(max(seconds-s.startUp, s.startUp/2))
}

func (s *Search) fit(near float64) stats.Line {
	points := make([]point, len(s.runs))
	for i, run := range s.runs {
		points[i] = point{n: float64(run.N), height: s.height(run.Seconds)}
		if !run.Solved {
			points[i].bound = atLeast
		} else if run.Seconds < 1.5*s.startUp {
			points[i].bound = atMost
		}
	}
	return growth(points, s.height(near))
}

// Steer is the time to aim the next instance of a suite at, when its runs so far hold surplus more above the target
// than below. It leans the other way, which keeps the suite's median near the target without discarding anything.
func Steer(target float64, surplus int) float64 {
	const lean, most = 0.25, 3
	beyondChance := surplus - min(max(surplus, -1), 1)
	return target * math.Exp(-lean*float64(min(max(beyondChance, -most), most)))
}
