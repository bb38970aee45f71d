package exact_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
)

func ExampleCount() {
	in, err := csp.NewInstance(csp.MustParseRule("2-in-4"), 6, []int32{0, 1, 2, 3, 0, 1, 4, 5, 0, 2, 3, 4, 1, 2, 4, 5})
	if err != nil {
		log.Fatal(err)
	}
	result, err := exact.Count(context.Background(), in, exact.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Solutions, result.Complete)
	// Output: 2 true
}
