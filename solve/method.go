package solve

import (
	"fmt"
	"slices"
	"strings"
)

// Method is a way to look for a solution.
type Method string

// The methods. Only Exact, by itself or at the end of Auto, can prove that there is no solution.
const (
	Auto      Method = "auto"      // the others, in the order that the verdict for the instance suggests
	Exact     Method = "exact"     // the counter's search, stopped at the first solution
	BP        Method = "bp"        // belief propagation, for planted instances above l_l
	Reinforce Method = "reinforce" // reinforced belief propagation with restarts and repair, below l_d
	Walk      Method = "walk"      // focused local search
)

// Methods lists the methods.
func Methods() []Method { return []Method{Auto, Exact, BP, Reinforce, Walk} }

// ParseMethod reads a method's name, in any letter case.
func ParseMethod(text string) (Method, error) {
	method := Method(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(Methods(), method) {
		return "", fmt.Errorf("there is no method %.40q; choose one of %v", text, Methods())
	}
	return method, nil
}

// Status is the outcome of a search, in the words of the SAT Competition.
type Status string

// The outcomes.
const (
	Satisfiable   Status = "SATISFIABLE"
	Unsatisfiable Status = "UNSATISFIABLE"
	Unknown       Status = "UNKNOWN"
)
