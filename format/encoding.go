package format

import (
	"math/big"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// Files that were written with these encodings are recognised by them, so none may change within a format version.

// maxImplicates is the most clauses that a constraint gets without auxiliary variables.
// It covers 5-in-10, 1-in-32 and odd-in-10.
const maxImplicates = 512

// parityWidth is the length of the clauses of a longer parity constraint.
const parityWidth = 4

type rowKind uint8

const (
	orRow rowKind = iota
	xorRow
	equalRow   // the weighted sum is the bound
	atLeastRow // the weighted sum is at least the bound
)

// row is a clause or a linear constraint.
type row struct {
	kind     rowKind
	literals []int32
	weights  []int32 // of a linear row, whose literals are all positive
	bound    int32
	line     int // in the file that it was read from
}

// encoding is one constraint as rows over slots: 1..K are its variables, and its auxiliary ones follow.
type encoding struct {
	rule      csp.Rule
	auxiliary int
	rows      []row
}

func (e *encoding) fresh() int32 {
	e.auxiliary++
	return int32(e.rule.K() + e.auxiliary)
}

func (e *encoding) clause(literals ...int32) { e.rows = append(e.rows, row{literals: literals}) }

func slots(k int) []int32 {
	list := make([]int32, k)
	for i := range list {
		list[i] = int32(i + 1)
	}
	return list
}

// gap is a longest run of forbidden sums.
type gap struct{ low, high int }

func gapsOf(rule csp.Rule) []gap {
	var gaps []gap
	for sum := range rule.K() + 1 {
		switch {
		case rule.Allows(sum):
		case sum == 0 || rule.Allows(sum-1):
			gaps = append(gaps, gap{sum, sum})
		default:
			gaps[len(gaps)-1].high = sum
		}
	}
	return gaps
}

// implicates counts the ways to pick, from k variables, low true ones and k-high false ones.
func (g gap) implicates(k int) int64 {
	var trues, falses big.Int
	trues.Binomial(int64(k), int64(g.low))
	falses.Binomial(int64(k-g.low), int64(k-g.high))
	return trues.Int64() * falses.Int64()
}

func clauseEncoding(rule csp.Rule) encoding {
	e, count := encoding{rule: rule}, int64(0)
	for _, g := range gapsOf(rule) {
		count += g.implicates(rule.K())
	}
	switch {
	case count <= maxImplicates:
		e.addImplicates(rule, slots(rule.K()))
	case rule.Parity():
		e.addParityTree()
	default:
		e.addCounter()
	}
	return e
}

// addImplicates adds the prime implicates of a rule. The sum lies in a gap exactly when some low variables are true
// and some K-high others are false, so one clause forbids each such choice.
func (e *encoding) addImplicates(rule csp.Rule, variables []int32) {
	var choose func(clause, rest []int32, negative, positive int)
	choose = func(clause, rest []int32, negative, positive int) {
		switch {
		case negative < 0 || positive < 0 || negative+positive > len(rest):
		case negative+positive == 0:
			e.clause(slices.Clone(clause)...)
		default:
			choose(append(clause, -rest[0]), rest[1:], negative-1, positive)
			choose(append(clause, rest[0]), rest[1:], negative, positive-1)
			choose(clause, rest[1:], negative, positive)
		}
	}
	for _, g := range gapsOf(rule) {
		choose(make([]int32, 0, len(variables)), variables, g.low, rule.K()-g.high)
	}
}

// parityRule allows the sums of k variables that are odd, or those that are even.
func parityRule(k int, odd bool) csp.Rule {
	var sums []int
	for sum := range k + 1 {
		if (sum%2 == 1) == odd {
			sums = append(sums, sum)
		}
	}
	rule, _ := csp.NewRule(k, sums...) // k is that of a rule, or less
	return rule
}

// addParityTree replaces three variables by their XOR until at most four are left.
func (e *encoding) addParityTree() {
	open := slots(e.rule.K())
	for len(open) > parityWidth {
		sum := e.fresh()
		e.addImplicates(parityRule(parityWidth, false), []int32{open[0], open[1], open[2], sum})
		open = append(open[3:], sum)
	}
	e.addImplicates(parityRule(len(open), e.rule.Allows(1)), open)
}

// addCounter counts the variables in unary, as far as the rule tells sums apart, and forbids each gap with a clause.
func (e *encoding) addCounter() {
	k, gaps := e.rule.K(), gapsOf(e.rule)
	last := gaps[len(gaps)-1]
	limit := last.high + 1
	if last.high == k {
		limit = last.low
	}
	atLeast := e.addTotalizer(slots(k), limit)
	for _, g := range gaps {
		e.clause(present(-output(atLeast, g.low), output(atLeast, g.high+1))...)
	}
}

// addTotalizer returns literals of which the jth, from 1, is true exactly when at least j variables are. This is
// Bailleux and Boufkhad's totalizer, with clauses in both directions so that the variables determine it.
func (e *encoding) addTotalizer(variables []int32, limit int) []int32 {
	if len(variables) == 1 {
		return variables
	}
	half := len(variables) / 2
	left, right := e.addTotalizer(variables[:half], limit), e.addTotalizer(variables[half:], limit)
	sum := make([]int32, min(len(variables), limit))
	for j := range sum {
		sum[j] = e.fresh()
	}
	for i := range len(left) + 1 {
		for j := range min(len(right), len(sum)-i) + 1 {
			if i+j > 0 {
				e.clause(present(-output(left, i), -output(right, j), output(sum, i+j))...)
			}
			if i+j < len(sum) {
				e.clause(present(output(left, i+1), output(right, j+1), -output(sum, i+j+1))...)
			}
		}
	}
	return sum
}

// output is a counter's literal for "at least j", or 0 where that is a constant.
func output(atLeast []int32, j int) int32 {
	if j < 1 || j > len(atLeast) {
		return 0
	}
	return atLeast[j-1]
}

func present(literals ...int32) []int32 {
	return slices.DeleteFunc(literals, func(literal int32) bool { return literal == 0 })
}

// xorEncoding starts with the parity that the rule implies, if it implies one. A parity rule needs nothing more.
func xorEncoding(rule csp.Rule) encoding {
	e := encoding{rule: rule}
	if !rule.Parity() {
		e = clauseEncoding(rule)
	}
	if rule.Modulus()%2 == 0 {
		parity := row{kind: xorRow, literals: slots(rule.K())}
		if rule.Sums()[0]%2 == 0 {
			parity.literals[0] = -1
		}
		e.rows = slices.Insert(e.rows, 0, parity)
	}
	return e
}

// linearEncoding is Σx − Σ (s[j]−s[j−1]) y[j] = s[0] for the allowed sums s, then y[1] ≥ y[2] ≥ ….
// So y[j] says that the sum is at least s[j].
func linearEncoding(rule csp.Rule) encoding {
	k, sums := rule.K(), rule.Sums()
	e := encoding{rule: rule, auxiliary: len(sums) - 1}
	weights := slices.Repeat([]int32{1}, k)
	for j := range e.auxiliary {
		weights = append(weights, int32(sums[j]-sums[j+1]))
	}
	e.rows = []row{{kind: equalRow, literals: slots(len(weights)), weights: weights, bound: int32(sums[0])}}
	for y := int32(k + 1); int(y) < len(weights); y++ {
		e.rows = append(e.rows, row{kind: atLeastRow, literals: []int32{y, y + 1}, weights: []int32{1, -1}})
	}
	return e
}

func abs(literal int32) int32 { return max(literal, -literal) }
