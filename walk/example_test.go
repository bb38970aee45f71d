package walk_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/walk"
)

func ExampleSearch() {
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 4, []int32{0, 1, 2, 0, 1, 3, 0, 2, 3})
	if err != nil {
		log.Fatal(err)
	}
	result, err := walk.Search(context.Background(), in, walk.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Assignment, result.Violated)
	// Output: 1000 0
}
