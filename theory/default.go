package theory

import (
	"errors"
	"fmt"

	"github.com/quietplant/quietplant/csp"
)

// ErrNoDefaultDegree means that no regular degree makes a rule hard with a single solution.
var ErrNoDefaultDegree = errors.New("no regular degree is hard with a single solution")

// DefaultDegree is the smallest regular degree that is hard and is expected to have a single solution. If there is
// none, the error wraps [ErrNoDefaultDegree], says why, and suggests a rule that has one.
func DefaultDegree(rule csp.Rule) (int, error) {
	s := newLandscape(rule)
	// A locked rule runs out of solutions at a degree of about K at most, which ends the loop.
	for l := 3; ; l++ {
		v := s.assess(Degrees{weights: []Weight{{l, 1}}})
		if v.Hard && v.Solutions == SolutionsSingle {
			return l, nil
		}
		if v.Hard || v.Solutions == SolutionsMany && (v.Phase == PhaseDense || v.Phase == PhaseMarginal) {
			continue
		}
		why := v.Reason
		if phase, _ := ruleShortcut(rule); phase == "" && rule.Locked() {
			why = fmt.Sprintf("below degree %d it has many solutions, and at %d: %s", l, l, why)
		}
		k := max(rule.K(), 4)
		return 0, fmt.Errorf("%v: %w: %s; a rule that has one is %d-in-%d", rule, ErrNoDefaultDegree, why, k/2, k)
	}
}
