package csp

import "fmt"

// Assignment gives each variable a value; true is the paper's "occupied". As text it is a string of 0s and 1s.
type Assignment []bool

// Complement returns the assignment with every value flipped.
func (x Assignment) Complement() Assignment {
	flipped := make(Assignment, len(x))
	for v, value := range x {
		flipped[v] = !value
	}
	return flipped
}

// Distance is the number of variables on which x differs from y, which must be as long.
func (x Assignment) Distance(y Assignment) int {
	distance := 0
	for v, value := range x {
		if value != y[v] {
			distance++
		}
	}
	return distance
}

func (x Assignment) String() string {
	text, _ := x.MarshalText()
	return string(text)
}

// MarshalText writes one digit a variable. It never fails.
func (x Assignment) MarshalText() ([]byte, error) {
	text := make([]byte, len(x))
	for v, value := range x {
		bit := byte(0)
		if value { // in this form it compiles to no branch
			bit = 1
		}
		text[v] = '0' + bit
	}
	return text, nil
}

// UnmarshalText reads one digit a variable.
func (x *Assignment) UnmarshalText(text []byte) error {
	values := make(Assignment, len(text))
	for v, digit := range text {
		if digit|1 != '1' {
			return fmt.Errorf("variable %d has the value %q, not 0 or 1", v+1, digit)
		}
		values[v] = digit == '1'
	}
	*x = values
	return nil
}
