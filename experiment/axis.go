package experiment

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"sync"
)

// MaxPoints is the largest number of grid points, and so of values on one axis.
const MaxPoints = 10_000

// A short exponent keeps exact arithmetic quick.
var decimal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,18}\.?\d{0,18}|\.\d{1,18})([eE][-+]?\d{1,2})?$`)
})

// ParseAxis reads a list of numbers and ranges, such as "3,3.2:3.7:0.05". A range is FIRST:LAST:STEP, with its
// ends included and a step of 1 if none is given; "100:1600:x2" multiplies instead. The arithmetic is decimal,
// so each value is the very number that typing it would give.
func ParseAxis(text string) ([]float64, error) {
	var values []float64
	for item := range strings.SplitSeq(text, ",") {
		var err error
		if values, err = appendRange(values, item); err != nil {
			return nil, fmt.Errorf("%.40q: %w", strings.TrimSpace(item), err)
		}
	}
	return values, nil
}

// ParseWholeAxis is [ParseAxis] for whole numbers.
func ParseWholeAxis(text string) ([]int, error) {
	values, err := ParseAxis(text)
	whole := make([]int, len(values))
	for i, value := range values {
		if whole[i] = int(min(value, 1e15)); float64(whole[i]) != value {
			return nil, fmt.Errorf("%v is not a whole number of at most 15 digits", value)
		}
	}
	return whole, err
}

func appendRange(values []float64, item string) ([]float64, error) {
	parts := strings.Split(strings.ToLower(item), ":")
	switch len(parts) {
	case 1:
		parts = append(parts, parts[0], "1")
	case 2:
		parts = append(parts, "1")
	case 3:
	default:
		return nil, errors.New("write a range as FIRST:LAST:STEP")
	}
	var multiply bool
	parts[2], multiply = strings.CutPrefix(strings.TrimSpace(parts[2]), "x")
	var numbers [3]*big.Rat
	for i, part := range parts {
		if part = strings.TrimSpace(part); !decimal().MatchString(part) {
			return nil, errors.New("give numbers such as 50,100 or a range such as 3.2:3.7:0.05")
		}
		numbers[i], _ = new(big.Rat).SetString(part)
	}
	value, last, step := numbers[0], numbers[1], numbers[2]
	advance := value.Add
	if multiply {
		advance = value.Mul
	}
	switch {
	case value.Cmp(last) > 0:
		return nil, errors.New("the range ends before it starts; write it as FIRST:LAST:STEP")
	case step.Sign() == 0, multiply && (value.Sign() == 0 || step.Cmp(big.NewRat(11, 10)) < 0):
		return nil, errors.New("the step must add more than 0, or multiply a positive start by at least 1.1")
	}
	for ; value.Cmp(last) <= 0; advance(value, step) {
		if len(values) == MaxPoints {
			return nil, fmt.Errorf("more than the limit of %d values", MaxPoints)
		}
		rounded, _ := value.Float64()
		values = append(values, rounded)
	}
	return values, nil
}
