package format

import (
	"crypto/md5"
	"encoding/hex"
	"errors"
	"io"
)

// GBDHash is the name by which the Global Benchmark Database and the SAT Competition know a CNF: the MD5 of its
// clauses' numbers, joined by single spaces. It reads plain text from r, which errors call by the name.
func GBDHash(r io.Reader, name string) (string, error) {
	c, err := NewClauseReader(r, name)
	if err != nil {
		return "", err
	}
	hash, digits := md5.New(), fourDigits()
	var text []byte
	for {
		clause, err := c.next()
		switch {
		case err != nil:
			return "", err
		case clause == nil:
			return hex.EncodeToString(hash.Sum(nil)), nil
		case clause.kind == xorRow:
			return "", c.s.errorAt(clause.line, errors.New("a file with XOR lines has no GBD hash"))
		}
		for _, literal := range clause.literals {
			text = append(digits.append(text, int(literal)), ' ')
		}
		hash.Write(append(text, '0'))
		text = append(text[:0], ' ')
	}
}
