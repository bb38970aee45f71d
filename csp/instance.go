package csp

import (
	"errors"
	"fmt"
	"slices"
)

// The limits on an instance. Both fit an int32.
const (
	MaxN     = 500_000_000
	MaxEdges = 2_000_000_000
)

// Instance is an immutable set of constraints under one rule. It holds neither a seed nor a solution.
type Instance struct {
	rule Rule
	n    int
	legs []int32
}

// NewInstance returns the instance on n variables whose constraint a holds legs[a*K : (a+1)*K].
// It keeps legs, which the caller must not change afterwards.
func NewInstance(rule Rule, n int, legs []int32) (*Instance, error) {
	k := rule.K()
	switch {
	case k == 0:
		return nil, errors.New("the instance has no rule")
	case n < 0 || n > MaxN:
		return nil, fmt.Errorf("N is %d, and must be from 0 to %d", n, MaxN)
	case len(legs) > MaxEdges:
		return nil, fmt.Errorf("%d edges are more than the limit of %d", len(legs), MaxEdges)
	case len(legs)%k != 0:
		return nil, fmt.Errorf("%d legs do not make whole constraints of %d variables", len(legs), k)
	}
	for at := increasingPrefix(legs, k, n); at < len(legs); at += k {
		if err := CheckConstraint(legs[at:at+k], n); err != nil {
			return nil, fmt.Errorf("constraint %d: %w", at/k+1, err)
		}
	}
	return &Instance{rule, n, legs}, nil
}

// increasingPrefix skips the first constraints that are in range and in increasing order, as generated ones are.
func increasingPrefix(legs []int32, k, n int) int {
	previous, end := int32(-1), k
	for at, v := range legs {
		if at == end {
			previous, end = -1, end+k
		}
		if v <= previous || int(v) >= n {
			return end - k
		}
		previous = v
	}
	return len(legs)
}

// CheckConstraint reports a variable of the constraint that is repeated or is not one of the n.
func CheckConstraint(variables []int32, n int) error {
	highest := int32(-1)
	for i, v := range variables {
		if v < 0 || int(v) >= n {
			return fmt.Errorf("variable %d is outside 1..%d", int(v)+1, n)
		}
		if v <= highest && slices.Contains(variables[:i], v) {
			return fmt.Errorf("variable %d is repeated", v+1)
		}
		highest = max(highest, v)
	}
	return nil
}

// Rule is the rule of every constraint.
func (in *Instance) Rule() Rule { return in.rule }

// N is the number of variables.
func (in *Instance) N() int { return in.n }

// M is the number of constraints.
func (in *Instance) M() int { return len(in.legs) / in.rule.k }

// Constraint lists the variables of constraint a. The caller must not change them.
func (in *Instance) Constraint(a int) []int32 {
	k := in.rule.k
	return in.legs[a*k : (a+1)*k : (a+1)*k]
}

// Legs lists the variables of all constraints, K after K. The caller must not change them.
func (in *Instance) Legs() []int32 { return slices.Clip(in.legs) }
