package format

import (
	"fmt"
	"strconv"
	"strings"
)

func (j *job) miniZinc() document {
	var t template
	before := "constraint x["
	for _, slot := range slots(j.rule.K()) {
		t.number(before, slot, "]")
		before = " + x["
	}
	var sums []string
	for _, sum := range j.rule.Sums() {
		sums = append(sums, strconv.Itoa(sum))
	}
	if len(sums) == 1 {
		t.text(" = " + sums[0] + ";\n")
	} else {
		t.text(" in {" + strings.Join(sums, ",") + "};\n")
	}
	d := document{fixed(j.comments("%") + fmt.Sprintf("array[1..%d] of var 0..1: x;\n", j.n)), j.constraints(&t)}
	for _, x := range j.excluded() {
		d = append(d, fixed("constraint sum([\n"), signed(x, " 1 - x[", " x[", "],\n"), fixed("]) >= 1;\n"))
	}
	return append(d, fixed("solve satisfy;\n"))
}
