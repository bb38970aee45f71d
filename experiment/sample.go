package experiment

import (
	"math"
	"slices"
	"unique"

	"github.com/quietplant/quietplant/internal/journal"
)

// sample holds the recorded trials of one row as columns, which a million trials fit into.
type sample struct {
	numbers  []int // of the trials; increasing once sorted
	outcomes []string
	values   map[string][]float64
	notes    map[int]string // by trial number
}

func (s *sample) add(r journal.Record) {
	if s.values == nil {
		s.values, s.notes = map[string][]float64{}, map[int]string{}
	}
	for name, value := range r.Values {
		s.values[name] = append(s.column(name), value)
	}
	if r.Note != "" {
		s.notes[r.Trial] = r.Note
	}
	// The record's own text would keep its whole line alive.
	s.numbers, s.outcomes = append(s.numbers, r.Trial), append(s.outcomes, unique.Make(r.Outcome).Value())
}

// column gives one value for each trial, NaN where the trial has none. The caller must not change them.
func (s *sample) column(name string) []float64 {
	values := s.values[name]
	for len(values) < len(s.numbers) {
		values = append(values, math.NaN())
	}
	return values
}

// sort puts the trials in order, so that even the rounding of a sum does not depend on how they were run.
func (s *sample) sort() {
	order := make([]int, len(s.numbers))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return s.numbers[a] - s.numbers[b] })
	for name := range s.values {
		s.values[name] = permuted(s.column(name), order)
	}
	s.numbers, s.outcomes = permuted(s.numbers, order), permuted(s.outcomes, order)
}

func permuted[T float64 | int | string](values []T, order []int) []T {
	result := make([]T, len(order))
	for to, from := range order {
		result[to] = values[from]
	}
	return result
}

// count is the number of trials that ended so.
func (s *sample) count(outcome string) int {
	count := 0
	for _, o := range s.outcomes {
		if o == outcome {
			count++
		}
	}
	return count
}
