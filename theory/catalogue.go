package theory

import (
	"iter"

	"github.com/quietplant/quietplant/csp"
)

// LockedRules lists the locked rules on k variables, of which there are about 1.6^k. Of two that differ only by
// exchanging true and false, it lists the one that allows the lower sums, such as 1-in-3 and not 2-in-3.
func LockedRules(k int) iter.Seq[csp.Rule] {
	return func(yield func(csp.Rule) bool) {
		// extend adds sums from next upwards, until the rule has the given number of them.
		var extend func(sums []int, next, size int) bool
		extend = func(sums []int, next, size int) bool {
			if len(sums) == size {
				rule, err := csp.NewRule(k, sums...)
				return err == nil && (rule.Vector() < rule.Complement().Vector() || yield(rule))
			}
			for sum := next; sum <= k; sum++ {
				if !extend(append(sums, sum), sum+2, size) {
					return false
				}
			}
			return true
		}
		for size := 1; size <= k/2+1; size++ {
			if !extend(nil, 0, size) {
				return
			}
		}
	}
}
