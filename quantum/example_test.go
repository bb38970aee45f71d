package quantum_test

import (
	"context"
	"fmt"
	"log"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/quantum"
)

// One spin that must be true has the gap √(4(1−s)² + s²), which is least at s = 4/5.
func ExampleGap() {
	in, err := csp.NewInstance(csp.MustParseRule("1-in-1"), 1, []int32{0})
	if err != nil {
		log.Fatal(err)
	}
	result, err := quantum.Gap(context.Background(), in, quantum.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("gap %.4f at s = %.3f\n", result.Gap, result.S)
	// Output: gap 0.8944 at s = 0.800
}
