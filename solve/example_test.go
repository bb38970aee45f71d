package solve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/solve"
)

func ExampleSolve() {
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 4, []int32{0, 1, 2, 0, 1, 3, 0, 2, 3})
	if err != nil {
		log.Fatal(err)
	}
	result, err := solve.Solve(context.Background(), in, solve.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Solution)
	// Output: SATISFIABLE 1000
}
