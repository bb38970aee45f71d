package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strconv"
)

const (
	scanBytes = 64 << 10
	// lookahead is how much is in the buffer at the start of a word, unless the text ends sooner.
	lookahead = 256
	// maxIdleBytes bounds the comments and blanks between two words, so that an endless input ends.
	maxIdleBytes = 256 << 20

	dimacsMarks, opbMarks = "cC", "**"
)

// ParseError says where a file is wrong.
type ParseError struct {
	Name string
	Line int // from 1, or 0 if the fault is not in one line
	Err  error
}

func (e *ParseError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Name, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.Name, e.Line, e.Err)
}

func (e *ParseError) Unwrap() error { return e.Err }

var errTooLong = errors.New("the list is too long")

// scanner splits text into words, in constant memory.
type scanner struct {
	source    io.Reader
	name      string
	text      []byte // the buffer; text[at:] is unread
	at        int
	err       error // why no more can be read; io.EOF at the end
	line      int
	lastLine  int                          // of the last word
	marks     string                       // the two bytes that start a comment
	onComment func(start []byte, line int) // may be nil
}

func newScanner(source io.Reader, name string) *scanner {
	text := make([]byte, 0, scanBytes)
	return &scanner{source: source, name: name, text: text, line: 1, lastLine: 1, marks: dimacsMarks}
}

// errorAt reports a fault in the text. If reading failed, that is the real cause.
func (s *scanner) errorAt(line int, cause error) error {
	if s.err != nil && !errors.Is(s.err, io.EOF) {
		line, cause = s.line, s.err
	}
	return &ParseError{s.name, line, cause}
}

// ahead returns the unread part of the buffer, topped up.
func (s *scanner) ahead() []byte {
	for len(s.text)-s.at < lookahead && s.err == nil {
		kept := copy(s.text, s.text[s.at:])
		var n int
		n, s.err = s.source.Read(s.text[kept:cap(s.text)])
		s.text, s.at = s.text[:kept+n], 0
	}
	return s.text[s.at:]
}

// blank includes Ctrl-Z, with which DOS ends a file.
func blank(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' || c == 0x1a }

// peek skips blanks and comments. It returns the first byte of the next word, or false if there is none.
func (s *scanner) peek() (byte, bool) {
	if s.at < len(s.text) && s.text[s.at]-'-' <= '9'-'-' {
		return s.text[s.at], true
	}
	inComment := false
	for range maxIdleBytes {
		if len(s.text)-s.at < lookahead && len(s.ahead()) == 0 {
			return 0, false
		}
		switch rest := s.text[s.at:]; {
		case rest[0] == '\n' || rest[0] == '\r' && (len(rest) == 1 || rest[1] != '\n'):
			s.line++
			inComment = false
		case inComment || blank(rest[0]):
		case s.startsComment(rest):
			inComment = true
		default:
			return rest[0], true
		}
		s.at++
	}
	s.text, s.at, s.err = nil, 0, fmt.Errorf("more than %d MB of comments and blanks in a row", maxIdleBytes>>20)
	return 0, false
}

func (s *scanner) startsComment(rest []byte) bool {
	if rest[0] != s.marks[0] && rest[0] != s.marks[1] {
		return false
	}
	if s.onComment != nil {
		comment := rest[1:min(len(rest), lookahead)]
		if end := bytes.IndexAny(comment, "\r\n"); end >= 0 {
			comment = comment[:end]
		}
		s.onComment(comment, s.line)
	}
	return true
}

// word takes the bytes up to the next blank or semicolon, or a semicolon itself. They last until the next call.
func (s *scanner) word() []byte {
	rest, end := s.ahead(), 0
	for end < min(len(rest), lookahead) && !blank(rest[end]) && (end == 0 || rest[end] != ';' && rest[0] != ';') {
		end++
	}
	s.at += end
	s.lastLine = s.line
	return rest[:end]
}

// field takes the next word of the current line, or nothing. It sees no comments.
func (s *scanner) field() string {
	for i := 0; i < maxIdleBytes && len(s.ahead()) > 0 && (s.text[s.at] == ' ' || s.text[s.at] == '\t'); i++ {
		s.at++
	}
	return string(s.word())
}

// count takes a number of a header.
func (s *scanner) count(what string, limit int) (int, error) {
	word := s.field()
	v, err := strconv.ParseUint(word, 10, 64)
	switch {
	case word == "":
		return 0, s.errorAt(s.line, fmt.Errorf("the header lacks the number of %s", what))
	case errors.Is(err, strconv.ErrSyntax):
		return 0, s.errorAt(s.line, fmt.Errorf("%.40q in the header is not a number of %s", word, what))
	case v > uint64(limit):
		return 0, s.errorAt(s.line, fmt.Errorf("%.40s %s are more than the limit of %d", word, what, limit))
	}
	return int(v), nil
}

func (s *scanner) integer(word []byte) (int32, error) {
	v, err := strconv.ParseInt(string(word), 10, 32)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || len(word) == lookahead:
		return 0, s.errorAt(s.line, fmt.Errorf("%.40q is not an integer", word))
	case err != nil || v < -maxVariables:
		return 0, s.errorAt(s.line, fmt.Errorf("%.40s is out of range", word))
	}
	return int32(v), nil
}

// list appends the integers up to a closing 0. With more than limit of them it returns errTooLong.
func (s *scanner) list(list []int32, limit int) ([]int32, error) {
	for {
		var closed bool
		if list, closed = s.plainList(list); len(list) > limit {
			return list, errTooLong
		} else if closed {
			return list, nil
		}
		if _, ok := s.peek(); !ok {
			return list, s.errorAt(s.lastLine, errors.New("the file is cut short: the closing 0 is missing"))
		}
		v, err := s.integer(s.word())
		if v == 0 {
			return list, err
		}
		list = append(list, v)
	}
}

// plainList is the fast path of list: it stops at anything but up to nine digits, with or without a minus, before a
// single separator.
func (s *scanner) plainList(list []int32) (_ []int32, closed bool) {
	text, at := s.text, s.at
	for !closed && at+numberRoom <= len(text) {
		word := (*[numberRoom]byte)(text[at:])
		sign := 0
		if word[0] == '-' {
			sign = 1
		}
		digits := binary.LittleEndian.Uint64(word[sign:]) ^ zeroDigits
		length := bits.TrailingZeros64((digits+0x7676767676767676|digits)&0x8080808080808080) >> 3
		v, end := int32(gather(digits<<((64-8*length)&63))), sign+length
		if word[end]-'0' <= 9 {
			v = 10*v + int32(word[end]-'0')
			end++
		}
		if word[end] == '\r' && word[end+1] == '\n' {
			end++
		}
		if length == 0 || word[end] != ' ' && word[end] != '\n' && word[end] != '\t' {
			break
		}
		if s.lastLine = s.line; word[end] == '\n' {
			s.line++
		}
		at += end + 1
		if closed = v == 0; !closed {
			list = append(list, v^int32(-sign)+int32(sign))
		}
	}
	s.at = at
	return list, closed
}

// more reports whether another of the promised items follows the ones read so far, and whether the count is wrong.
func (s *scanner) more(read, promised int, what string) (bool, error) {
	c, ok := s.peek()
	if ok && c == '%' { // SATLIB's files end with % and 0
		s.word()
		if c, ok = s.peek(); ok && c == '0' {
			s.word()
			_, ok = s.peek()
		}
		if ok {
			return false, s.errorAt(s.line, errors.New("there is more after the % that ends the file"))
		}
	}
	switch {
	case ok && read == promised:
		return false, s.errorAt(s.line,
			fmt.Errorf("the header promises %d %s, but %.40q follows the last of them", promised, what, s.word()))
	case !ok && (read < promised || !errors.Is(s.err, io.EOF)):
		return false, s.errorAt(s.lastLine, fmt.Errorf(
			"the header promises %d %s, but there are %d: the file is cut short, or the header is wrong",
			promised, what, read))
	}
	return ok, nil
}
