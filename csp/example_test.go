package csp_test

import (
	"fmt"
	"log"

	"github.com/quietplant/quietplant/csp"
)

func Example() {
	in, err := csp.NewInstance(csp.MustParseRule("2-in-4"), 5, []int32{0, 1, 2, 3, 1, 2, 3, 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(csp.Check(in, csp.Assignment{true, true, false, false, true}))
	fmt.Println(csp.Check(in, csp.Assignment{true, true, false, false, false}))
	// Output:
	// <nil>
	// constraint 2 is violated: 1 of the variables [2 3 4 5] are true, and the rule is 2-in-4
}
