package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/stats"
)

func (m *Solver) caveats(s *Summary) []string {
	var lines []string
	for _, command := range m.Commands {
		total := func(count func(*sample) int) (sum int) {
			for i := range s.Rows {
				if s.Rows[i].Variant == command {
					sum += count(&s.Rows[i].sample)
				}
			}
			return sum
		}
		for _, failure := range attempt.Failures() {
			if runs := total(func(s *sample) int { return s.count(string(failure)) }); runs > 0 {
				lines = append(lines, fmt.Sprintf("%d runs of %q ended in %s; see failures.csv", runs, command, failure))
			}
		}
		if points := total(withoutMedian); points > 0 {
			lines = append(lines, fmt.Sprintf("%q left at least half the instances unsolved at %d of its points; "+
				"its exponents leave those out, and may be too low", command, points))
		}
		if total(timedFromOutside) > 0 {
			lines = append(lines, fmt.Sprintf("the TTS99 of %q includes its start-up; to leave that out, it can print %q",
				command, attempt.SamplingLine+" TIME"))
		}
	}
	return lines
}

// withoutMedian is 1 if the fit cannot use the row.
func withoutMedian(s *sample) int {
	return int(bit(math.IsInf(stats.Median(penalised(s, "seconds", math.Inf(1))), 1)))
}

// timedFromOutside is 1 if some TTS99 of the row rests on the time of the whole process.
func timedFromOutside(s *sample) int { return int(bit(slices.Contains(s.values["self_timed"], 0))) }
