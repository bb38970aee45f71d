package exact

import (
	"cmp"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// part is a connected piece of an instance.
type part struct {
	instance  *csp.Instance
	variables []int32 // their numbers in the whole
}

// split returns the connected parts, smallest first, and the variables that are in no constraint.
func split(in *csp.Instance) (parts []part, unused []int32) {
	label, count := in.Components()
	variables, legs, local := make([][]int32, count), make([][]int32, count), make([]int32, in.N())
	for v, c := range label {
		local[v] = int32(len(variables[c]))
		variables[c] = append(variables[c], int32(v))
	}
	if count == 1 && in.M() > 0 {
		return []part{{in, variables[0]}}, nil
	}
	for _, v := range in.Legs() {
		legs[label[v]] = append(legs[label[v]], local[v])
	}
	for c := range count {
		if legs[c] == nil {
			unused = append(unused, variables[c]...)
			continue
		}
		instance, err := csp.NewInstance(in.Rule(), len(variables[c]), legs[c])
		if err != nil {
			panic(err) // a piece of a valid instance is valid
		}
		parts = append(parts, part{instance, variables[c]})
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(len(a.variables), len(b.variables)) })
	return parts, unused
}
