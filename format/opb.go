package format

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/quietplant/quietplant/csp"
)

func (k rowKind) relation() string {
	if k == equalRow {
		return "="
	}
	return ">="
}

func (j *job) opb() document {
	var t template
	for _, r := range j.rows {
		for i, slot := range r.literals {
			t.number(fmt.Sprintf("%+d x", r.weights[i]), slot, " ")
		}
		t.text(fmt.Sprintf("%s %d ;\n", r.kind.relation(), r.bound))
	}
	excluded := j.excluded()
	header := fmt.Sprintf("* #variable= %d #constraint= %d", j.variables, j.m*len(j.rows)+len(excluded))
	if j.CompetitionHeader {
		// intsize is the bits of the largest sum of a row's absolute weights and bound. The equation's is K + the top sum.
		largest := j.rule.K() + bits.Len64(j.rule.Mask()) - 1
		for _, x := range excluded {
			largest = max(largest, j.n+int(abs(int32(exclusionBound(x)))))
		}
		header += fmt.Sprintf(" #equal= %d intsize= %d", j.m, bits.Len(uint(largest)))
	}
	d := document{fixed(header + "\n" + j.comments("*")), j.constraints(&t)}
	for _, x := range excluded {
		d = append(d, signed(x, "-1 x", "+1 x", " "), fixed(fmt.Sprintf(">= %d ;\n", exclusionBound(x))))
	}
	return d
}

// opbReader streams the part of OPB that we write: linear rows with = or >=.
type opbReader struct {
	rowStream
	count int
	row   row
}

func readOPB(s *scanner, p preamble) (*File, error) {
	o := &opbReader{}
	o.s, o.read = s, o.nextRow
	_, err := fmt.Sscanf(p.opbHeader, "#variable= %d #constraint= %d", &o.variables, &o.rows)
	if err != nil || o.variables < 0 || o.variables > maxVariables || o.rows < 0 {
		return nil, s.errorAt(p.opbLine, fmt.Errorf(
			`the header is not "* #variable= N #constraint= M" with at most %d variables`, maxVariables))
	}
	if err := o.sample(); err != nil {
		return nil, err
	}
	return o.recognise(OPB, p.hint, guessFromEquation)
}

func (o *opbReader) nextRow() (*row, error) {
	s, r := o.s, &o.row
	if more, err := s.more(o.count, o.rows, "constraints"); !more {
		return nil, err
	}
	r.literals, r.weights, r.line = r.literals[:0], r.weights[:0], s.line
	for {
		switch c, _ := s.peek(); {
		case c == '=' || c == '>':
			if err := o.relation(); err != nil {
				return nil, err
			}
			o.count++
			return r, nil
		case len(r.literals) > min(o.variables, csp.MaxN):
			return nil, o.foreign(r.line, errors.New("the constraint has more terms than there are variables"))
		}
		weight, err := o.number("")
		if err != nil {
			return nil, err
		}
		v, err := o.number("x")
		if err != nil {
			return nil, err
		}
		if v < 1 || int(v) > o.variables {
			return nil, s.errorAt(s.line, fmt.Errorf("variable %d is outside 1..%d", v, o.variables))
		}
		r.literals, r.weights = append(r.literals, v), append(r.weights, weight)
	}
}

// relation takes the end of a row.
func (o *opbReader) relation() (err error) {
	o.row.kind = equalRow
	if bytes.HasPrefix(o.s.ahead(), []byte(">=")) {
		o.row.kind = atLeastRow
	} else if o.s.text[o.s.at] != '=' {
		return o.unexpected(o.s.word(), "= or >=")
	}
	o.s.at += len(o.row.kind.relation())
	if o.row.bound, err = o.number(""); err != nil {
		return err
	}
	o.s.peek()
	if word := o.s.word(); string(word) != ";" {
		return o.unexpected(word, "a semicolon")
	}
	return nil
}

// number takes an integer after a prefix of at most one letter.
func (o *opbReader) number(prefix string) (int32, error) {
	o.s.peek()
	word := o.s.word()
	if len(word) > len(prefix) && len(word) < lookahead && (prefix == "" || word[0]|0x20 == prefix[0]) {
		if v, err := strconv.Atoi(string(word[len(prefix):])); err == nil && -maxVariables <= v && v <= maxVariables {
			return int32(v), nil
		}
	}
	return 0, o.unexpected(word, "a number such as "+prefix+"1")
}

func (o *opbReader) unexpected(word []byte, wanted string) error {
	found := fmt.Errorf("%.40q stands where %s is due", word, wanted)
	line := o.s.line
	if _, more := o.s.peek(); !more {
		return o.s.errorAt(o.row.line, errors.New("the file is cut short: the closing semicolon is missing"))
	}
	return o.foreign(line, found)
}
