package answer

import "strings"

// readValues reads a name and a value a line. The heading says whether zeros are left out.
func readValues(p *parser) error {
	sparse, primal := false, true
	for number, line := range p.lines() {
		switch variable, value, ok := nameAndValue(line); {
		case ok && primal:
			p.setNumber(number, variable, value)
			p.model.sparse = sparse
		case strings.HasPrefix(line, "solution status") || strings.Contains(line, " - objective value"):
			p.close()
			sparse, primal = true, true
			if claimOf(line) == ClaimsSatisfiable { // a solution of nothing but zeros has no further line
				p.open(number)
				p.model.sparse = true
			}
		case strings.HasPrefix(line, "objective value:"):
			sparse = true
		case isSection(line):
			p.close()
			sparse = strings.HasPrefix(line, "# columns -")
			primal = strings.HasPrefix(line, "# primal") || primal && strings.HasPrefix(line, "# columns")
		}
	}
	return nil
}

// isSection recognises the headings of HiGHS, whose dual values and basis name the variables again.
func isSection(line string) bool {
	for _, heading := range [...]string{"# primal solution", "# dual solution", "# columns ", "# rows ", "# basis"} {
		if strings.HasPrefix(line, heading) {
			return true
		}
	}
	return false
}

// nameAndValue reads "x1 1" or "x1 = 1". CBC and GLPK put a column's number first, and stars before or after.
func nameAndValue(line string) (variable int, value float64, ok bool) {
	if !strings.Contains(line[:min(len(line), maxStatusLine)], "x") {
		return 0, 0, false
	}
	if strings.ContainsAny(line, "=:") {
		line = strings.ReplaceAll(strings.Replace(line, "=", " ", 1), ":", " ")
	}
	name, rest := field(strings.TrimLeft(line, "*"))
	if _, numbered := integer(name); numbered {
		name, rest = field(rest)
	}
	if variable, ok = variableName(name); !ok {
		return 0, 0, false
	}
	word, _ := field(strings.TrimLeft(rest, " \t*"))
	value, ok = number(word)
	return variable, value, ok
}
