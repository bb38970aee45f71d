package csp

import (
	"fmt"
	"iter"
)

// This file is the judge of every solver's work, so it stays naive and no solver computes with it.

// ViolationError names a constraint that an assignment breaks.
type ViolationError struct {
	Constraint int     // counted from 0
	Variables  []int32 // counted from 0
	Sum        int     // how many of them are true
	Rule       Rule
}

func (e *ViolationError) Error() string {
	names := make([]int32, len(e.Variables))
	for i, v := range e.Variables {
		names[i] = v + 1
	}
	return fmt.Sprintf("constraint %d is violated: %d of the variables %v are true, and the rule is %v",
		e.Constraint+1, e.Sum, names, e.Rule)
}

// Check returns nil when x solves the instance, and a [*ViolationError] for the first constraint that it breaks.
func Check(in *Instance, x Assignment) error {
	if len(x) != in.N() {
		return fmt.Errorf("the assignment has %d values for %d variables", len(x), in.N())
	}
	for a, sum := range violations(in, x) {
		return &ViolationError{a, in.Constraint(a), sum, in.Rule()}
	}
	return nil
}

// Violated counts the constraints that x breaks. It must have a value for each variable.
func Violated(in *Instance, x Assignment) int {
	count := 0
	for range violations(in, x) {
		count++
	}
	return count
}

// violations yields each broken constraint with its sum.
func violations(in *Instance, x Assignment) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for a := range in.M() {
			sum := 0
			for _, v := range in.Constraint(a) {
				if x[v] {
					sum++
				}
			}
			if !in.Rule().Allows(sum) && !yield(a, sum) {
				return
			}
		}
	}
}
