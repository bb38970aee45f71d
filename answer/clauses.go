package answer

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
)

var errNotDIMACS = errors.New("not a DIMACS file")

// clauses is a DIMACS file as it stands.
type clauses struct {
	name              string
	declared, highest int // the number of variables in the header, and the largest that occurs
	literals          []int32
	list              []clause
}

type clause struct {
	end  int // of its literals
	line uint32
	xor  bool
}

func readClauses(r io.Reader, name string) (*clauses, error) {
	reader, err := format.NewClauseReader(r, name)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotDIMACS, err)
	}
	c := &clauses{name: name, declared: reader.Variables}
	for {
		next, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return c, nil
		}
		if err != nil {
			return nil, err
		}
		for _, literal := range next.Literals {
			c.highest = max(c.highest, int(literal), int(-literal))
		}
		if c.highest > csp.MaxN {
			return nil, fmt.Errorf("%s:%d: variable %d is past the limit of %d", name, next.Line, c.highest, csp.MaxN)
		}
		c.literals = append(c.literals, next.Literals...)
		c.list = append(c.list, clause{len(c.literals), uint32(next.Line), next.XOR})
	}
}

// violations yields the index and the literals of each clause that x breaks.
func (c *clauses) violations(x csp.Assignment) iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		start := 0
		for index, clause := range c.list {
			literals, holding := c.literals[start:clause.end], 0
			for _, literal := range literals {
				if x[max(literal, -literal)-1] == (literal > 0) {
					holding++
				}
			}
			if (holding == 0 || clause.xor && holding%2 == 0) && !yield(index, literals) {
				return
			}
			start = clause.end
		}
	}
}

func (c *clauses) violated(x csp.Assignment) int {
	count := 0
	for range c.violations(x) {
		count++
	}
	return count
}

// check names the first clause that x breaks.
func (c *clauses) check(x csp.Assignment) error {
	const shown = 32
	for index, literals := range c.violations(x) {
		text := fmt.Sprint(literals[:min(len(literals), shown)])
		if len(literals) > shown {
			text += " and more"
		}
		if c.list[index].xor {
			text = "the XOR of " + text
		}
		return fmt.Errorf("clause %d is violated: %s, at %s:%d", index+1, text, c.name, c.list[index].line)
	}
	return nil
}
