package bp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quietplant/quietplant/bp"
	"github.com/quietplant/quietplant/csp"
)

// On a tree the marginals are exact. Here there are five solutions, and the shared variable is true in one.
func ExampleRun() {
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 5, []int32{0, 1, 2, 2, 3, 4})
	if err != nil {
		log.Fatal(err)
	}
	result, err := bp.Run(context.Background(), in, bp.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", result.Marginals())
	// Output: [0.400 0.400 0.200 0.400 0.400]
}
