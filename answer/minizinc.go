package answer

import (
	"regexp"
	"strings"
)

// arrayStart also matches MiniZinc's JSON output.
var arrayStart = regexp.MustCompile(`^\{?\s*"?x"?\s*[=:]\s*(array1d\s*\([^,]*,\s*)?(\[|$)`)

// readMiniZinc reads each array x, which may run over several lines.
func readMiniZinc(p *parser) error {
	var values row
	start := 0
	for number, line := range p.lines() {
		if start == 0 {
			opening := arrayStart.FindString(line)
			if opening == "" {
				continue
			}
			start, line = number, line[len(opening):]
		}
		inside, _, closed := strings.Cut(line, "]")
		if err := values.read(p, number, inside); err != nil {
			return err
		}
		if closed {
			p.setRow(start, values.bits)
			start, values.bits = 0, values.bits[:0]
		}
	}
	if start != 0 {
		p.spoil(start, "the model is partial: the array is cut short")
	}
	return nil
}
