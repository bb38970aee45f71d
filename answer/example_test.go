package answer_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/quietplant/quietplant/answer"
	"github.com/quietplant/quietplant/csp"
)

func Example() {
	in, err := csp.NewInstance(csp.MustParseRule("2-in-4"), 5, []int32{0, 1, 2, 3, 1, 2, 3, 4})
	if err != nil {
		log.Fatal(err)
	}
	problem := answer.NewProblem(in)
	for _, output := range []string{"s SATISFIABLE\nv 1 -2 3 -4 5 0\n", "x = [1, 0, 1, 0, 0];\n"} {
		report, err := problem.Verify(strings.NewReader(output), "output", answer.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s\n", report.Verdict, report.Reason)
	}
	// Output:
	// valid: the model satisfies all 2 constraints
	// invalid: constraint 2 is violated: 1 of the variables [2 3 4 5] are true, and the rule is 2-in-4
}
