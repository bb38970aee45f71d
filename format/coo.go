package format

import "fmt"

// coo gives every variable its diagonal line, even a 0, so that one in no constraint is still in the model.
func (j *job) coo() document {
	m, digits := j.model(), fourDigits()
	header := fmt.Sprintf("# vartype=%s\n%s# ground energy %d if there is a solution\n",
		m.vartype(), j.comments("#"), -m.constant())
	size := (1 + m.termsPerVariable()) * (2*digitCount(j.variables) + 5)
	return document{fixed(header), {items: j.variables, itemBytes: size, print: func(text []byte, from, to int) []byte {
		m.couplings(from, to, true, func(v int, terms []term) {
			label := digits.numeral(uint32(v + 1))
			lines := append(label.appendTo(append(label.appendTo(text), ' ')), ' ')
			lines = append(digits.append(lines, m.fieldOf(v)), '\n')
			for _, t := range terms {
				lines = append(digits.append(append(label.appendTo(lines), ' '), t.other+1), ' ')
				lines = append(digits.append(lines, t.weight), '\n')
			}
			text = lines
		})
		return text
	}}}
}
