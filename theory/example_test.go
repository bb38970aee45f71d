package theory_test

import (
	"fmt"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

func Example() {
	rule := csp.MustParseRule("2-in-4")
	for l := 2; l <= 5; l++ {
		degrees, _ := theory.Regular(l)
		verdict := theory.Assess(rule, degrees)
		fmt.Println(l, verdict.Phase, verdict.Solutions)
	}
	// Output:
	// 2 easy-sparse many
	// 3 hard single
	// 4 marginal single
	// 5 easy-dense single
}

func ExamplePhases() {
	poisson := theory.Phases(csp.MustParseRule("0010100")).Poisson
	fmt.Printf("the paper's window %.2f, after linear algebra %.2f\n", poisson.Paper, poisson.Hard)
	// Output: the paper's window {3.26 45.00}, after linear algebra {3.26 6.00}
}
