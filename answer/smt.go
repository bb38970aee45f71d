package answer

import (
	"regexp"
	"strings"
)

var smtPair = regexp.MustCompile(`^[(\s]*(define-fun\s+)?\|?x\d+\b`)

// readSMT reads the replies to get-value and get-model. Each "sat" starts a new model.
func readSMT(p *parser) error {
	punctuation := strings.NewReplacer("(", " ", ")", " ", "|", " ")
	pending, pendingLine := -1, 0
	for lineNumber, line := range p.lines() {
		if strings.HasPrefix(line, "(error") {
			continue
		}
		line, _, _ = strings.Cut(line, ";")
		for word := range fields(punctuation.Replace(line)) {
			switch variable, isName := variableName(word); {
			case word == "bool" || word == "int":
			case pending >= 0:
				value, ok := number(word)
				if !ok {
					return p.errorAt(lineNumber, "x%d has the value %.40q, not true or false", pending, word)
				}
				p.setNumber(lineNumber, pending, value)
				pending = -1
			case isName:
				pending, pendingLine = variable, lineNumber
			case word == "sat":
				p.close()
			}
		}
	}
	if pending >= 0 {
		p.spoil(pendingLine, "the model is partial: x%d has no value", pending)
	}
	return nil
}
