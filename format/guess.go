package format

import (
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// guessFromClauses lists rules whose encoding the clauses may start with, for a file that has lost its comments.
func guessFromClauses(rows []row) []csp.Rule {
	if len(rows) == 0 {
		return nil
	}
	var rules []csp.Rule
	width := len(rows[0].literals)
	if rows[0].kind == xorRow {
		rows = rows[1:]
	}
	// A totalizer starts with "a b -y" and "-b y".
	counts := len(rows) > 1 && len(rows[0].literals) == 3 && len(rows[1].literals) == 2 &&
		rows[0].literals[2] == -rows[1].literals[1]
	for k := 1; k <= csp.MaxK; k++ {
		if k == width || k > width && width == parityWidth {
			rules = append(rules, parityRule(k, true), parityRule(k, false))
		}
		rules = append(rules, guessImplicates(rows, k)...)
		for limit := 1; limit <= k && k > 1 && counts; limit++ {
			rules = append(rules, guessCounter(rows, k, limit)...)
		}
	}
	return rules
}

// guessImplicates reads each gap from the signs in its first clause.
func guessImplicates(rows []row, k int) []csp.Rule {
	var gaps []gap
	for at, lowest := int64(0), 0; at < int64(len(rows)); {
		g := gap{0, k}
		for _, literal := range rows[at].literals {
			if literal < 0 {
				g.low++
			} else {
				g.high--
			}
		}
		if g.low < lowest || g.low > g.high {
			break
		}
		gaps = append(gaps, g)
		at, lowest = at+g.implicates(k), g.high+2
	}
	return rulesWithout(gaps, k)
}

// guessCounter reads the gaps from the clauses after a totalizer.
func guessCounter(rows []row, k, limit int) []csp.Rule {
	counter := encoding{rule: parityRule(k, true)} // any rule of this K gives the same slots
	atLeast := counter.addTotalizer(slots(k), limit)
	m := newMatcher(counter)
	if m.acceptAll(rows[:min(len(rows), len(counter.rows))]) < len(counter.rows) {
		return nil
	}
	var gaps []gap
	for _, r := range rows[len(counter.rows):min(len(rows), len(counter.rows)+k)] {
		g := gap{0, k}
		for _, literal := range r.literals {
			switch j := slices.IndexFunc(atLeast, func(slot int32) bool { return m.values[slot] == abs(literal) }); {
			case j < 0:
				return rulesWithout(gaps, k)
			case literal < 0:
				g.low = j + 1
			default:
				g.high = j
			}
		}
		gaps = append(gaps, g)
	}
	return rulesWithout(gaps, k)
}

// rulesWithout lists the rules that forbid the first gap, the first two, and so on: later ones may belong to the
// next constraint.
func rulesWithout(gaps []gap, k int) []csp.Rule {
	var rules []csp.Rule
	sums := make([]int, k+1)
	for sum := range sums {
		sums[sum] = sum
	}
	for _, g := range gaps {
		sums = slices.DeleteFunc(sums, func(sum int) bool { return g.low <= sum && sum <= g.high })
		if rule, err := csp.NewRule(k, sums...); err == nil {
			rules = append(rules, rule)
		}
	}
	return rules
}

// guessFromEquation reads the rule from the first row of a linear encoding.
func guessFromEquation(rows []row) []csp.Rule {
	if len(rows) == 0 {
		return nil
	}
	k, sums := 0, []int{int(rows[0].bound)}
	for _, weight := range rows[0].weights {
		if weight > 0 {
			k++
		} else {
			sums = append(sums, sums[len(sums)-1]-int(weight))
		}
	}
	if rule, err := csp.NewRule(k, sums...); err == nil {
		return []csp.Rule{rule}
	}
	return nil
}
