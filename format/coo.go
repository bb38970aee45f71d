package format

import "fmt"

// coo gives every variable its diagonal line, even a 0, so that one in no constraint is still in the model.
func (j *job) coo() document {
	m := j.model()
	header := fmt.Sprintf("# vartype=%s\n%s# ground energy %d if there is a solution\n",
		m.vartype(), j.comments("#"), -m.constant())
	size := (1 + m.termsPerVariable()) * (2*digitCount(j.variables) + 5)
	return document{fixed(header), {items: j.variables, itemBytes: size, print: func(text []byte, from, to int) []byte {
		line := func(v, other, weight int) {
			text = append(appendNumber(text, v+1), ' ')
			text = append(appendNumber(text, other+1), ' ')
			text = append(appendNumber(text, weight), '\n')
		}
		m.couplings(from, to, func(v int, terms []term) {
			line(v, v, m.fieldOf(v))
			for _, t := range terms {
				line(v, t.other, t.weight)
			}
		})
		return text
	}}}
}
