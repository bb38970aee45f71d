package answer

import (
	"regexp"
	"strings"
)

// Claim is what a solver says of an instance, apart from any assignment. It is empty if it says nothing.
type Claim string

// The claims of a solver.
const (
	ClaimsSatisfiable   Claim = "satisfiable"
	ClaimsUnsatisfiable Claim = "unsatisfiable"
	ClaimsUnknown       Claim = "unknown"
)

// precedence settles an answer with several claims. A solver that lists models says "unsatisfiable" when it finds
// no more, so that is its claim only if it never said "satisfiable".
var precedence = map[Claim]int{ClaimsUnknown: 1, ClaimsUnsatisfiable: 2, ClaimsSatisfiable: 3}

// plainStatus holds the statuses that make a whole line, or follow "s".
var plainStatus = map[string]Claim{
	"sat": ClaimsSatisfiable, "satisfiable": ClaimsSatisfiable, "optimum found": ClaimsSatisfiable,
	"unsat": ClaimsUnsatisfiable, "unsatisfiable": ClaimsUnsatisfiable, "solutions 0": ClaimsUnsatisfiable,
	"unknown": ClaimsUnknown, "indet": ClaimsUnknown, "indeterminate": ClaimsUnknown, "timeout": ClaimsUnknown,
}

var (
	// These are the status lines of SCIP, HiGHS, GLPK and JSON, and then that of CBC.
	labelledStatus = regexp.MustCompile(`^(?:solution status|model status|"?status"?) ?: ?"?([a-z -]+)`)
	cbcStatus      = regexp.MustCompile(`^([a-z ]+?)(?: \(.*\))? - objective value`)
)

// maxStatusLine is far longer than any solver's status line.
const maxStatusLine = 200

// claim gathers the status lines.
func (p *parser) claim() Claim {
	var strongest Claim
	previous := ""
	for _, line := range p.lines() {
		if previous == "model status" {
			line = "model status: " + line
		}
		if claim := claimOf(line); precedence[claim] > precedence[strongest] {
			strongest = claim
		}
		previous = line
	}
	return strongest
}

func claimOf(line string) Claim {
	if len(line) > maxStatusLine || isDigit(line[0]) || line[0] == '-' || line[0] == 'v' || line[0] == 'x' {
		return ""
	}
	line = strings.Join(strings.Fields(strings.Trim(line, "=")), " ")
	if claim, ok := plainStatus[strings.TrimPrefix(line, "s ")]; ok {
		return claim
	}
	for _, pattern := range []*regexp.Regexp{labelledStatus, cbcStatus} {
		if match := pattern.FindStringSubmatch(line); match != nil {
			return optimiserClaim(strings.TrimSpace(match[1]))
		}
	}
	return ""
}

func optimiserClaim(status string) Claim {
	switch strings.TrimPrefix(status, "integer ") {
	case "optimal", "optimal solution found", "satisfiable":
		return ClaimsSatisfiable
	case "infeasible", "empty", "unsatisfiable":
		return ClaimsUnsatisfiable
	}
	return ClaimsUnknown
}
