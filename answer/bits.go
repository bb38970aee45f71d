package answer

import (
	"slices"
	"strings"
)

// readBits reads one sample a line. A single sample may be wrapped, or be a column.
func readBits(p *parser) error {
	var values row
	wrapped, first := p.isWrapped(), 0
	for number, line := range p.lines() {
		if !p.isRow(line) {
			if err := p.checkSkipped(number, line); err != nil {
				return err
			}
			continue
		}
		if err := values.read(p, number, line); err != nil {
			return err
		}
		if first == 0 {
			first = number
		}
		if !wrapped {
			p.setRow(number, values.bits)
			values.bits = values.bits[:0]
		}
	}
	if wrapped {
		p.setRow(first, values.bits)
	}
	return nil
}

// isWrapped reports whether the lines make exactly one sample between them, and none does by itself.
func (p *parser) isWrapped() bool {
	var values row
	for number, line := range p.lines() {
		if !p.isRow(line) {
			continue
		}
		before := len(values.bits)
		if values.read(p, number, line) != nil ||
			len(values.bits)-before >= p.widths[0] || len(values.bits) > slices.Max(p.widths) {
			return false
		}
	}
	return len(values.bits) > 0 && slices.Contains(p.widths, len(values.bits))
}

// isRow tells a line of values from a line of a log.
func (p *parser) isRow(line string) bool {
	switch word, rest := field(line); {
	case word == "":
		return false
	case strings.Trim(word, "+-") == "": // spins as signs, or a rule under a table
		return slices.Contains(p.widths, len(line)) && rest == "" && line != "----------" ||
			len(word) == 1 && rest != "" && strings.Trim(rest, "+-, \t") == ""
	case word == "true" || word == "false":
		return true
	default:
		return startsWithLiteral(word) && !strings.Contains(word, "x")
	}
}

// checkSkipped refuses a line that cannot be passed over as a log: a heading that names the columns in another order,
// or a sample whose first value is spoilt, without which the success rate would be wrong.
func (p *parser) checkSkipped(lineNumber int, line string) error {
	columns, values := 0, 0
	for word := range fields(line) {
		columns++
		if variable, isName := variableName(word); isName && variable != columns {
			return p.errorAt(lineNumber, "column %d is headed %s; the columns must be x1, x2 and so on", columns, word)
		}
		if value, ok := number(word); ok && (value == 0 || value == 1 || value == -1) {
			values++
		}
	}
	if values == columns-1 && values > 1 && slices.Contains(p.widths, columns) {
		return new(row).read(p, lineNumber, line)
	}
	return nil
}

// row gathers values without names. It remembers over a whole answer whether false is 0 or −1.
type row struct {
	bits           []bool
	zeros, minuses bool
}

func (r *row) read(p *parser, lineNumber int, line string) error {
	for word := range fields(line) {
		if !r.readWord(word) {
			return p.errorAt(lineNumber, "%.40q is neither a bit nor a spin", word)
		}
	}
	if r.zeros && r.minuses {
		return p.errorAt(lineNumber, "both 0 and -1 occur, so the values are neither bits nor spins")
	}
	return nil
}

func (r *row) readWord(word string) bool {
	if packed := len(word) > 1 && (strings.Trim(word, "01") == "" || strings.Trim(word, "+-") == ""); packed {
		for i := range len(word) {
			r.readWord(word[i : i+1])
		}
		return true
	}
	value, ok := number(word)
	r.bits, r.zeros, r.minuses = append(r.bits, value == 1), r.zeros || value == 0, r.minuses || value == -1
	return ok && (value == 1 || value == 0 || value == -1)
}

// setRow makes a model of the values of variables 1, 2 and so on. Only their number shows that they are that.
func (p *parser) setRow(line int, bits []bool) {
	switch p.open(line); {
	case len(bits) < p.widths[0]:
		p.spoil(line, "the model is partial: it has %d values for %d variables", len(bits), p.widths[0])
	case !slices.Contains(p.widths, len(bits)):
		p.spoil(line, "the model has %d values for %d variables", len(bits), p.widths[0])
	default:
		for v, value := range bits[:min(len(bits), len(p.model.values))] {
			p.set(line, v+1, value)
		}
	}
	p.close()
}
