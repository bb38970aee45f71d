package csp

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// MaxK is the largest number of variables in a constraint.
const MaxK = 32

// Rule says how many of a constraint's K variables may be true: the paper's vector A. Rules are comparable.
type Rule struct {
	k       int
	allowed uint64
}

// NewRule returns the rule on k variables that allows the given sums.
func NewRule(k int, sums ...int) (Rule, error) {
	if k < 1 || k > MaxK {
		return Rule{}, fmt.Errorf("K is %d, and must be from 1 to %d", k, MaxK)
	}
	rule := Rule{k: k}
	for _, sum := range sums {
		if sum < 0 || sum > k {
			return Rule{}, fmt.Errorf("%d variables cannot sum to %d", k, sum)
		}
		rule.allowed |= 1 << sum
	}
	if rule.allowed == 0 {
		return Rule{}, fmt.Errorf("no sum from 0 to %d is allowed", k)
	}
	return rule, nil
}

// K is the number of variables in a constraint.
func (r Rule) K() int { return r.k }

// Allows reports whether a constraint with sum true variables is satisfied. It is false outside 0..K.
func (r Rule) Allows(sum int) bool { return r.allowed>>uint(sum)&1 == 1 }

// Mask has bit s set when the sum s is allowed.
func (r Rule) Mask() uint64 { return r.allowed }

// Sums lists the allowed sums in increasing order.
func (r Rule) Sums() []int {
	var sums []int
	for sum := range r.k + 1 {
		if r.Allows(sum) {
			sums = append(sums, sum)
		}
	}
	return sums
}

// Locked reports whether flipping one variable always breaks a satisfied constraint (Definition 1).
func (r Rule) Locked() bool { return r.allowed&(r.allowed>>1) == 0 }

// Complement is the rule with true and false exchanged.
func (r Rule) Complement() Rule { return Rule{r.k, bits.Reverse64(r.allowed) >> (63 - r.k)} }

// Symmetric reports whether the complement of every solution is a solution.
func (r Rule) Symmetric() bool { return r == r.Complement() }

// Trivial reports whether all false or all true solves every instance.
func (r Rule) Trivial() bool { return r.Allows(0) || r.Allows(r.k) }

// Parity reports whether the rule allows exactly the odd sums or exactly the even ones.
func (r Rule) Parity() bool {
	const evenSums = 0x5555555555555555
	all := uint64(1)<<(r.k+1) - 1
	return r.allowed == all&evenSums || r.allowed == all&^evenSums
}

// Modulus is the largest number modulo which all allowed sums agree. It is 1 when a constraint implies no linear
// equation, and 0 for R-in-K, whose equation holds over the integers.
func (r Rule) Modulus() int {
	sums, modulus := r.Sums(), 0
	for _, sum := range sums {
		for gap := sum - sums[0]; gap != 0; {
			modulus, gap = gap, modulus%gap
		}
	}
	return modulus
}

// Vector is the paper's notation, such as "00100".
func (r Rule) Vector() string {
	vector := make([]byte, r.k+1)
	for sum := range vector {
		vector[sum] = '0' + byte(r.allowed>>sum&1)
	}
	return string(vector)
}

// String is the rule's name, such as "2-in-4", "2-or-4-in-6" or "odd-in-4".
func (r Rule) String() string {
	var words []string
	for _, sum := range r.Sums() {
		words = append(words, strconv.Itoa(sum))
	}
	if len(words) > 1 && r.Parity() {
		words = []string{"even"}
		if r.Allows(1) {
			words = []string{"odd"}
		}
	}
	return strings.Join(words, "-or-") + "-in-" + strconv.Itoa(r.k)
}
