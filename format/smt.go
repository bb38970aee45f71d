package format

import "fmt"

// smt keeps to standard QF_LIA, where + and "or" need two arguments.
func (j *job) smt() document {
	var t template
	k, sums := j.rule.K(), j.rule.Sums()
	if len(sums) == 1 {
		t.text("(assert (= (+")
	} else {
		t.text("(assert (let ((s (+")
	}
	for _, slot := range slots(k) {
		t.number(" (ite x", slot, " 1 0)")
	}
	if k == 1 {
		t.text(" 0")
	}
	if len(sums) == 1 {
		t.text(fmt.Sprintf(") %d))\n", sums[0]))
	} else {
		t.text("))) (or")
		for _, sum := range sums {
			t.text(fmt.Sprintf(" (= s %d)", sum))
		}
		t.text(")))\n")
	}
	d := document{
		fixed(j.comments(";") + "(set-option :produce-models true)\n(set-logic QF_LIA)\n"),
		numbered(j.n, "(declare-const x", " Bool)\n"), j.constraints(&t),
	}
	for _, x := range j.excluded() {
		d = append(d, fixed("(assert (or false\n"), signed(x, " (= false x", " (= true x", ")\n"), fixed("))\n"))
	}
	return append(d, fixed("(check-sat)\n(get-value ("), numbered(j.n, "\n x", ""), fixed("))\n"))
}
