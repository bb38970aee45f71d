package csp

// Degrees gives the number of constraints that each variable is in.
func (in *Instance) Degrees() []int32 {
	degrees := make([]int32, in.n)
	for _, v := range in.legs {
		degrees[v]++
	}
	return degrees
}

// Incidence lists the constraints round each variable.
type Incidence struct{ start, constraints []int32 }

// Incidence builds the lists, in time and memory linear in the instance.
func (in *Instance) Incidence() Incidence {
	start := make([]int32, in.n+2)
	for _, v := range in.legs {
		start[v+2]++
	}
	for v := range in.n {
		start[v+2] += start[v+1]
	}
	constraints := make([]int32, len(in.legs))
	for a := range in.M() {
		for _, v := range in.Constraint(a) {
			constraints[start[v+1]] = int32(a)
			start[v+1]++
		}
	}
	return Incidence{start, constraints}
}

// Of lists the constraints that hold variable v, in increasing order. The caller must not change them.
func (inc Incidence) Of(v int32) []int32 { return inc.constraints[inc.start[v]:inc.start[v+1]] }

// Components labels each variable with its connected component, numbered from 0 in order of first variable.
// A variable in no constraint is a component by itself.
func (in *Instance) Components() (label []int32, count int) {
	parent := make([]int32, in.n)
	for v := range parent {
		parent[v] = int32(v)
	}
	root := func(v int32) int32 {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	for a := range in.M() {
		variables := in.Constraint(a)
		for _, v := range variables[1:] {
			p, q := root(variables[0]), root(v)
			parent[max(p, q)] = min(p, q)
		}
	}
	// A parent precedes its child, so one pass turns parents into labels in place.
	for v, p := range parent {
		if int(p) == v {
			parent[v] = int32(count)
			count++
		} else {
			parent[v] = parent[p]
		}
	}
	return parent, count
}
