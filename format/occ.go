package format

import (
	"errors"
	"fmt"

	"github.com/quietplant/quietplant/csp"
)

func (j *job) occ() document {
	var t template
	for _, slot := range slots(j.rule.K()) {
		t.number("", slot, " ")
	}
	t.text("0\n")
	header := fmt.Sprintf("p occ %d %d %s\n", j.n, j.m, j.rule.Vector())
	return document{fixed(j.comments("c") + header), j.constraints(&t)}
}

// readOcc reads what follows "p occ".
func readOcc(s *scanner) (*File, error) {
	n, err := s.count("variables", csp.MaxN)
	if err != nil {
		return nil, err
	}
	m, err := s.count("constraints", csp.MaxEdges)
	if err != nil {
		return nil, err
	}
	rule, err := csp.ParseRule(s.field())
	if err != nil {
		return nil, s.errorAt(s.line, err)
	}
	if m*rule.K() > csp.MaxEdges {
		return nil, s.errorAt(s.line, fmt.Errorf("%d constraints of %d variables are more than the limit of %d edges",
			m, rule.K(), csp.MaxEdges))
	}
	legs, err := readConstraints(s, rule.K(), n, m)
	if err != nil {
		return nil, err
	}
	in, err := csp.NewInstance(rule, n, legs)
	if err != nil {
		return nil, s.errorAt(0, err)
	}
	return &File{Instance: in, Format: Occ, Variables: n}, nil
}

func readConstraints(s *scanner, k, n, m int) ([]int32, error) {
	var legs, variables []int32
	for a := 0; ; a++ {
		more, err := s.more(a, m, "constraints")
		if !more {
			return legs, err
		}
		line := s.line
		switch variables, err = s.list(variables[:0], k); {
		case err == nil && len(variables) < k:
			return nil, s.errorAt(line, fmt.Errorf("the constraint has %d variables, and the rule needs %d", len(variables), k))
		case err == nil:
		case errors.Is(err, errTooLong):
			return nil, s.errorAt(line, fmt.Errorf("the constraint is not closed by 0 after the rule's %d variables", k))
		default:
			return nil, err
		}
		if legs, err = appendConstraint(legs, variables, n, m); err != nil {
			return nil, s.errorAt(line, err)
		}
	}
}

// appendConstraint checks variables that are numbered from 1, and adds them to legs. Room is made only as data
// arrives, whatever a header claims, but never for more than the m constraints that it claims.
func appendConstraint(legs, variables []int32, n, m int) ([]int32, error) {
	at, k := len(legs), len(variables)
	if at+k > cap(legs) {
		const growth, least = 4, 1024
		room := max(m*k, at+k)
		for room/growth >= max(at+k, least) {
			room = (room + growth - 1) / growth
		}
		legs = append(make([]int32, 0, room), legs...)
	}
	legs = legs[:at+k]
	for i, v := range variables {
		legs[at+i] = v - 1
	}
	return legs, csp.CheckConstraint(legs[at:], n)
}
