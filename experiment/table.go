package experiment

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// textCell keeps a spreadsheet from running a user's text as a formula.
func textCell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}

// numberCell is empty for an unknown value and for a bound that does not exist.
func numberCell(value float64) string { return numberWithDigits(value, 8) }

func numberWithDigits(value float64, digits int) string {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return ""
	}
	return strconv.FormatFloat(value, 'g', digits, 64)
}

// placeHeader names the columns that say where in the grid a line belongs.
func (s *Summary) placeHeader() []string {
	size := strings.ToLower(sizeNameOf(s.Spec.Measure))
	header := []string{"problem", "ensemble", "graph", "degree", size, size + "_asked"}
	if column, _ := variantsOf(s.Spec.Measure); column != "" {
		return append(header, column)
	}
	return header
}

func (s *Summary) place(row Row) []string {
	ensemble, graph := "planted", "mixed "+row.Degrees.String()
	if s.Spec.Random {
		ensemble = "random"
	}
	if _, ok := row.Degrees.Regular(); ok {
		graph = "regular"
	}
	if _, ok := row.Degrees.Poisson(); ok {
		graph = "poisson"
	}
	var asked []string
	for _, size := range row.Asked {
		asked = append(asked, strconv.Itoa(size))
	}
	cells := []string{
		s.Spec.Rule.String(), ensemble, graph, numberWithDigits(row.Degrees.Mean(), 14),
		strconv.Itoa(row.N), strings.Join(asked, " "),
	}
	if column, _ := variantsOf(s.Spec.Measure); column != "" {
		return append(cells, textCell(row.Variant))
	}
	return cells
}

// pointLines yields summary.csv.
func (s *Summary) pointLines(yield func([]string) bool) {
	header := append(s.placeHeader(), "trials", "missing", "out_of_budget")
	for _, name := range s.Columns {
		header = append(header, name, name+"_low", name+"_high")
	}
	if !yield(header) {
		return
	}
	for _, row := range s.Rows {
		line := append(s.place(row), strconv.Itoa(row.Trials), strconv.Itoa(row.Missing), strconv.Itoa(row.OutOfBudget))
		for _, name := range s.Columns {
			e := row.Estimates[name]
			line = append(line, numberCell(e.Value), numberCell(e.Low), numberCell(e.High))
		}
		if !yield(line) {
			return
		}
	}
}

// trialLines yields trials.csv, with every value in full.
func (s *Summary) trialLines(yield func([]string) bool) {
	var names []string
	for _, row := range s.Rows {
		names = slices.AppendSeq(names, maps.Keys(row.sample.values))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if !yield(slices.Concat(s.placeHeader(), []string{"trial", "outcome"}, names, []string{"note"})) {
		return
	}
	for _, row := range s.Rows {
		place, columns := slices.Clip(s.place(row)), make([][]float64, len(names))
		for c, name := range names {
			columns[c] = row.sample.column(name)
		}
		for i, number := range row.sample.numbers {
			line := append(place, strconv.Itoa(number), textCell(row.sample.outcomes[i])) //nolint:gocritic // it is clipped
			for _, column := range columns {
				line = append(line, numberWithDigits(column[i], -1))
			}
			if !yield(append(line, textCell(row.sample.notes[number]))) {
				return
			}
		}
	}
}
