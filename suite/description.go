package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// description is the text to send with a submission.
func (m *Manifest) description() string {
	paragraphs := []string{
		fmt.Sprintf("Quietly planted %s instances", m.Problem),
		fmt.Sprintf("Each constraint holds %d distinct Boolean variables, and is satisfied when the number of true ones is "+
			"%s. The constraints form a random graph in which the variables have %s. The graph is drawn together with a "+
			"hidden solution, uniformly among all such pairs, so every instance is satisfiable. The method is that of "+
			"L. Zdeborová and F. Krzakala, \"Quiet Planting in the Locked Constraint Satisfaction Problems\", and the "+
			"generator is quietplant.", m.Rule.K(), m.sums(), m.Degrees.Describe()),
		"The theory says of this family that it is " + m.Verdict + ".",
		m.sizes(),
		m.uniqueness(),
		m.Timings() + ". Every answer was checked, and no instance was discarded for its time. " +
			"The sizes, checksums and times of the instances are in " + manifestFile + ".",
	}
	for i, paragraph := range paragraphs {
		paragraphs[i] = wrap(paragraph)
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func (m *Manifest) sums() string {
	var sums []string
	for _, sum := range m.Rule.Sums() {
		sums = append(sums, strconv.Itoa(sum))
	}
	return strings.Join(sums, " or ")
}

// Span words the range of a figure over the instances, of which there must be one: "200" or "196 to 208".
func (m *Manifest) Span(figure func(Entry) int) string {
	order := func(a, b Entry) int { return figure(a) - figure(b) }
	least, most := figure(slices.MinFunc(m.Instances, order)), figure(slices.MaxFunc(m.Instances, order))
	if least == most {
		return strconv.Itoa(least)
	}
	return fmt.Sprintf("%d to %d", least, most)
}

func (m *Manifest) sizes() string {
	text := fmt.Sprintf("There are %d instances, with %s variables and %s constraints, in the format %s.",
		len(m.Instances), m.Span(func(e Entry) int { return e.N }), m.Span(func(e Entry) int { return e.M }), m.Format)
	if first := m.Instances[0]; first.Variables > first.N {
		text += fmt.Sprintf(" With the auxiliary variables, which the others determine, there are %s.",
			m.Span(func(e Entry) int { return e.Variables }))
	}
	if m.Instances[0].Clauses > 0 {
		text += fmt.Sprintf(" They have %s clauses.", m.Span(func(e Entry) int { return e.Clauses }))
	}
	if m.Rule.Modulus() != 1 && !slices.ContainsFunc(m.Instances, func(e Entry) bool { return e.FreeDimension == nil }) {
		text += fmt.Sprintf(" Each constraint implies a linear equation; elimination leaves %s dimensions free.",
			m.Span(func(e Entry) int { return *e.FreeDimension }))
	}
	return text
}

func (m *Manifest) uniqueness() string {
	claim := "exactly one solution"
	if m.Rule.Symmetric() {
		claim = "exactly two solutions, the hidden one and its complement"
	}
	switch certified := m.certified(); certified {
	case 0:
		return "No instance is certified to have a unique solution."
	case len(m.Instances):
		return "An exhaustive count has shown that each instance has " + claim + "; any that had more was drawn again."
	default:
		return fmt.Sprintf("An exhaustive count has shown that %d of the instances have %s. The others may have more, "+
			"and are marked as not certified.", certified, claim)
	}
}

// Timings says in a sentence how the solver did.
func (m *Manifest) Timings() string {
	solver := "quietplant's own search"
	if m.Solver != "" {
		solver = fmt.Sprintf("The solver %q", m.Solver)
	}
	solved := slices.DeleteFunc(slices.Clone(m.Instances), func(e Entry) bool { return e.Seconds == nil })
	text := fmt.Sprintf("%s solved %d of %d", solver, len(solved), len(m.Instances))
	if m.MedianSeconds != nil {
		text += fmt.Sprintf(", in a median wall-clock time of %.3g s", *m.MedianSeconds)
	}
	if failed := slices.DeleteFunc(slices.Clone(m.Instances), func(e Entry) bool { return !e.Failed() }); len(failed) > 0 {
		text += fmt.Sprintf("; it was wrong or crashed on %d, which no time includes", len(failed))
	}
	return text
}

func wrap(paragraph string) string {
	const width = 100
	var lines []string
	for _, word := range strings.Split(paragraph, " ") {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
