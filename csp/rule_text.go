package csp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ParseRule reads a name ("2-in-4", "2-or-4-in-6", "odd-in-4", "even-in-4") or a vector ("00100"), in any letter case.
func ParseRule(text string) (Rule, error) {
	rule, err := parseRule(strings.ToLower(strings.TrimSpace(text)))
	if err != nil {
		return Rule{}, fmt.Errorf("rule %.80q: %w; write it like 2-in-4, 2-or-4-in-6, odd-in-4 or 00100", text, err)
	}
	return rule, nil
}

// MustParseRule is [ParseRule] for a rule written in the source code. It panics on an error.
func MustParseRule(text string) Rule {
	rule, err := ParseRule(text)
	if err != nil {
		panic(err)
	}
	return rule
}

func parseRule(text string) (Rule, error) {
	counts, width, named := strings.Cut(text, "-in-")
	if !named {
		return parseVector(text)
	}
	k, err := strconv.Atoi(width)
	if err != nil {
		return Rule{}, fmt.Errorf("%.20q is not a number of variables", width)
	}
	var sums []int
	if first, ok := map[string]int{"even": 0, "odd": 1}[counts]; ok {
		for sum := first; sum <= min(k, MaxK); sum += 2 {
			sums = append(sums, sum)
		}
		return NewRule(k, sums...)
	}
	for word := range strings.SplitSeq(counts, "-or-") {
		sum, err := strconv.Atoi(word)
		if err != nil {
			return Rule{}, fmt.Errorf("%.20q is not a number of true variables", word)
		}
		sums = append(sums, sum)
	}
	return NewRule(k, sums...)
}

func parseVector(text string) (Rule, error) {
	if text == "" || strings.Trim(text, "01") != "" {
		return Rule{}, errors.New("neither a name nor a vector of 0s and 1s")
	}
	var sums []int
	for sum, digit := range text {
		if digit == '1' {
			sums = append(sums, sum)
		}
	}
	return NewRule(len(text)-1, sums...)
}

// MarshalText writes the rule's vector.
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.Vector()), nil }

// UnmarshalText reads what [ParseRule] reads.
func (r *Rule) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRule(string(text))
	return err
}
