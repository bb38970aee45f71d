package answer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// violated counts the constraints that the problem's own variables break.
func (p *Problem) violated(x csp.Assignment) int {
	switch {
	case p.instance == nil:
		return p.clauses.violated(x)
	case p.excludes(x):
		return csp.Violated(p.instance, x) + 1
	}
	return csp.Violated(p.instance, x)
}

// check names the first constraint that the problem's own variables break.
func (p *Problem) check(x csp.Assignment) error {
	switch {
	case p.instance == nil:
		return p.clauses.check(x)
	case p.excludes(x):
		return errors.New("the clause that excludes this very solution is violated, at the end of the file")
	}
	return csp.Check(p.instance, x)
}

func (p *Problem) excludes(x csp.Assignment) bool {
	return slices.ContainsFunc(p.excluded, func(y csp.Assignment) bool { return slices.Equal(x, y) })
}

// coverage reports whether a model has every variable that matters, and whether that includes auxiliary ones.
// It may leave out variables that are in no constraint. It may also leave out all the auxiliary ones, as the others
// determine them.
func (p *Problem) coverage(m *model) (complete, auxiliary bool) {
	if m.sparse {
		return true, p.total > p.own
	}
	used, extra := 0, 0
	for _, v := range m.order {
		if int(v) >= p.own {
			extra++
		} else if p.used[v] {
			used++
		}
	}
	return used == p.usedCount && (extra == 0 || extra == p.total-p.own), extra > 0
}

// missing explains a model that is not complete.
func (p *Problem) missing(m *model) error {
	for v, used := range p.used {
		if used && !m.given[v] {
			return fmt.Errorf("the model is partial: variable %d has no value", v+1)
		}
	}
	return fmt.Errorf("the model is partial: auxiliary variable %d has no value%s",
		p.own+slices.Index(m.given[p.own:], false)+1, otherFormatHint)
}

const otherFormatHint = "; if the solver read another format, verify against that file"

// checkAuxiliary is for a model whose own variables are a solution.
func (p *Problem) checkAuxiliary(x csp.Assignment) error {
	if p.linear {
		return checkLinearAuxiliary(p.instance, x)
	}
	return p.clauses.check(x)
}

// checkLinearAuxiliary follows OPB and LP, where each constraint has a variable for each allowed sum but the least,
// which says that the constraint's sum is at least that.
func checkLinearAuxiliary(in *csp.Instance, x csp.Assignment) error {
	next, thresholds := in.N(), in.Rule().Sums()[1:]
	for a := range in.M() {
		sum := 0
		for _, v := range in.Constraint(a) {
			if x[v] {
				sum++
			}
		}
		for _, threshold := range thresholds {
			if next++; x[next-1] != (sum >= threshold) {
				return fmt.Errorf("constraint %d is violated by the value of x%d", a+1, next)
			}
		}
	}
	return nil
}
