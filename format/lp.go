package format

import "fmt"

// lpTermsPerLine keeps lines far below the 255 characters that some readers take.
const lpTermsPerLine = 8

// lp lists every variable in the objective, in order, because readers number columns as they first appear, and some
// reject an empty objective.
func (j *job) lp() document {
	var t template
	for number, r := range j.rows {
		if t.number(" c", 0, ""); number > 0 {
			t.text(fmt.Sprintf("_%d", number))
		}
		t.text(":")
		for i, slot := range r.literals {
			if i > 0 && i%lpTermsPerLine == 0 {
				t.text("\n ")
			}
			t.number(lpWeight(r.weights[i]), slot, "")
		}
		t.text(fmt.Sprintf(" %s %d\n", r.kind.relation(), r.bound))
	}
	d := document{
		fixed(j.comments(`\`) + "Minimize\n obj:\n"), numbered(j.variables, " + 0 x", "\n"),
		fixed("Subject To\n"), j.constraints(&t),
	}
	if j.m == 0 {
		d = append(d, fixed(" always: + x1 >= 0\n")) // GLPK needs a constraint
	}
	for i, x := range j.excluded() {
		d = append(d, fixed(fmt.Sprintf(" exclude%d:\n", i+1)), signed(x, " - x", " + x", "\n"),
			fixed(fmt.Sprintf(" >= %d\n", exclusionBound(x))))
	}
	return append(d, fixed("Binary\n"), numbered(j.variables, " x", "\n"), fixed("End\n"))
}

func lpWeight(weight int32) string {
	sign := " + "
	if weight < 0 {
		sign = " - "
	}
	if abs(weight) == 1 {
		return sign + "x"
	}
	return fmt.Sprintf("%s%d x", sign, abs(weight))
}
