package answer

import "strings"

// readCompetition reads "v" lines. A model ends at a 0, or at a line by which solvers separate models; without
// those, a variable that comes again is a contradiction and not the start of another model.
func readCompetition(p *parser) error {
	for number, line := range p.lines() {
		var err error
		switch first, rest := field(line); {
		case first == "v" && (rest == "" || startsWithLiteral(rest)):
			err = p.readLiteralLine(number, rest)
		case first == "s" || first == "o" || first == "c":
			p.close()
		case p.model.line != 0 && allLiterals(line):
			err = p.readLiteralLine(number, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readLiterals reads bare literals, each model closed by a 0.
func readLiterals(p *parser) error {
	for number, line := range p.lines() {
		if !startsWithLiteral(line) {
			continue
		}
		if err := p.readLiteralLine(number, line); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) readLiteralLine(number int, line string) error {
	for word := range fields(line) {
		switch variable, value, ok := literal(word); {
		case word == "0":
			p.close()
		case ok:
			p.set(number, variable, value)
		case word == "c":
			return nil
		default:
			return p.errorAt(number, "%.40q is not a literal, or its variable is out of range", word)
		}
	}
	return nil
}

// literal reads "3", "-3", "x3", "-x3" or "~x3".
func literal(word string) (variable int, value, ok bool) {
	if value = word[0] != '-' && word[0] != '~'; !value || word[0] == '+' {
		word = word[1:]
	}
	word = strings.TrimPrefix(word, "x")
	variable, ok = integer(word)
	return variable, value, ok && isDigit(word[0])
}

// startsWithLiteral is also true of a literal that is misspelt after its first digit, which deserves an error.
func startsWithLiteral(line string) bool {
	word, _ := field(line)
	word = strings.TrimPrefix(strings.TrimLeft(word, "+-~"), "x")
	return word != "" && isDigit(word[0])
}

func allLiterals(line string) bool {
	for word := range fields(line) {
		if _, _, ok := literal(word); !ok {
			return false
		}
	}
	return true
}
