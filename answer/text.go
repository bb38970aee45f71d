package answer

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// normalise gives every line the same end and every letter the same case.
func normalise(text string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
}

// lines yields the number and the trimmed text of each line that is not blank.
func (p *parser) lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(p.text) {
			number++
			if line = strings.TrimSpace(line); line != "" && !isPlainComment(line) && !yield(number, line) {
				return
			}
		}
	}
}

// isPlainComment is true of a comment, unless it is one by which a solver separates its models or sections.
func isPlainComment(line string) bool {
	switch first, rest := field(line); {
	case line[0] == '#':
		return !isSection(line)
	case first == "c":
		return !strings.HasPrefix(strings.TrimSpace(rest), "answer:")
	}
	return line[0] == '%' || line[0] == ';' || strings.HasPrefix(line, "//")
}

var separates = [256]bool{' ': true, '\t': true, '\n': true, ',': true, ';': true, '[': true, ']': true, '"': true}

// field cuts off the first word. It is empty only at the end of the text.
func field(text string) (word, rest string) {
	start := 0
	for start < len(text) && separates[text[start]] {
		start++
	}
	end := start
	for end < len(text) && !separates[text[end]] {
		end++
	}
	return text[start:end], text[end:]
}

// fields yields the words of a line, up to a comment.
func fields(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word, rest := field(line); word != "" && word[0] != '#' && word[0] != '%'; word, rest = field(rest) {
			if !yield(word) {
				return
			}
		}
	}
}

// integer spares the words of a log the cost of an error value.
func integer(word string) (int, bool) {
	if word == "" || !isDigit(word[len(word)-1]) {
		return 0, false
	}
	value, err := strconv.Atoi(word)
	return value, err == nil && value >= -math.MaxInt32 && value <= math.MaxInt32
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// variableName reads the number in a name such as "x12".
func variableName(word string) (int, bool) {
	if len(word) < 2 || word[0] != 'x' || !isDigit(word[1]) {
		return 0, false
	}
	return integer(word[1:])
}

// number reads a value, which may be a word or a real number.
func number(word string) (float64, bool) {
	switch word {
	case "0", "false":
		return 0, true
	case "1", "+1", "true", "+":
		return 1, true
	case "-1", "-":
		return -1, true
	}
	value, err := strconv.ParseFloat(word, 64)
	return value, err == nil
}
