package experiment

import (
	"fmt"

	"github.com/quietplant/quietplant/internal/journal"
)

// Summary is what a sweep has found so far.
type Summary struct {
	Spec    Spec
	Columns []string // the names of each row's estimates, in the order of the table
	Rows    []Row    // by degree, then size, then variant
	Damaged []string // "file:line" of spoilt records; their trials count as missing until they are run again
}

// Row is the summary of one grid point.
type Row struct {
	Point
	Variant     string // what the row is for, when a measure compares several things on the same instances
	Trials      int    // how many have a record, in budget or not
	Missing     int    // how many have none yet
	OutOfBudget int
	Estimates   map[string]Estimate

	sample sample
}

// Summary reads the journal, which may be unfinished or still growing.
func (s *Sweep) Summary() (*Summary, error) {
	summary := &Summary{Spec: s.spec, Rows: make([]Row, len(s.cells))}
	contents, err := journal.Read(journalDir(s.dir), func(r journal.Record) {
		if at, ok := s.cellNamed[r.Point]; ok && r.Trial < s.spec.Trials {
			summary.Rows[at].sample.add(r)
		}
	})
	if err != nil {
		return nil, err
	}
	summary.Damaged = contents.Damaged
	quantities := s.spec.Measure.quantities(s.spec)
	for _, q := range quantities {
		summary.Columns = append(summary.Columns, q.name)
	}
	_, labels := variantsOf(s.spec.Measure)
	for at, c := range s.cells {
		row := &summary.Rows[at]
		row.sample.sort()
		row.Point, row.Variant = s.points[c.point], labels[c.variant]
		row.Trials, row.OutOfBudget = len(row.sample.numbers), row.sample.count(outOfBudget)
		row.Missing, row.Estimates = s.spec.Trials-row.Trials, map[string]Estimate{}
		for _, q := range quantities {
			row.Estimates[q.name] = q.estimate(&row.sample)
		}
	}
	return summary, nil
}

// Totals adds up the rows' counts of trials.
func (s *Summary) Totals() (trials, missing, outOfBudget int) {
	for _, row := range s.Rows {
		trials, missing, outOfBudget = trials+row.Trials, missing+row.Missing, outOfBudget+row.OutOfBudget
	}
	return trials, missing, outOfBudget
}

// Caveats says, a line each, what a reader of the figures must know: what is missing, damaged or out of budget, and
// where a solver was wrong or crashed.
func (s *Summary) Caveats() []string {
	var lines []string
	trials, missing, overBudget := s.Totals()
	if missing > 0 {
		lines = append(lines, fmt.Sprintf("unfinished: %d of %d trials are missing", missing, trials+missing))
		lines = append(lines, s.where(func(row Row) int { return row.Missing })...)
		for _, place := range s.Damaged {
			lines = append(lines, place+": a damaged record, which counts as missing")
		}
	}
	if overBudget > 0 {
		lines = append(lines, fmt.Sprintf("%d of %d trials ran out of budget", overBudget, trials))
		lines = append(lines, s.where(func(row Row) int { return row.OutOfBudget })...)
	}
	if r, ok := s.Spec.Measure.(reporter); ok {
		lines = append(lines, r.caveats(s)...)
	}
	return lines
}

// where lists the first few rows whose count is not 0.
func (s *Summary) where(count func(Row) int) []string {
	const most = 8
	var lines []string
	for _, row := range s.Rows {
		if count(row) == 0 {
			continue
		}
		line := fmt.Sprintf("  %d at %s = %d, %s", count(row), sizeNameOf(s.Spec.Measure), row.N, row.Degrees.Describe())
		if row.Variant != "" {
			line += fmt.Sprintf(", %q", row.Variant)
		}
		lines = append(lines, line)
	}
	if len(lines) > most {
		lines = append(lines[:most-1], fmt.Sprintf("  and at %d more points", len(lines)-most+1))
	}
	return lines
}
