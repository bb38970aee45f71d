package experiment_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/theory"
)

func Example() {
	dir, err := os.MkdirTemp("", "sweep")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only a temporary folder
	three, err := theory.Regular(3)
	if err != nil {
		log.Panic(err)
	}
	summary, err := experiment.Run(context.Background(), dir, experiment.Spec{
		Rule:    csp.MustParseRule("2-in-4"),
		Sizes:   []int{16, 65},
		Degrees: []theory.Degrees{three},
		Measure: &experiment.Count{},
		Trials:  100,
		Seed:    "example",
	}, experiment.Options{})
	if err != nil {
		log.Panic(err)
	}
	for _, row := range summary.Rows {
		mostly := row.Estimates["single"].Low > 0.5
		fmt.Printf("N = %d, %d trials: most have a single pair of solutions: %v\n", row.N, row.Trials, mostly)
	}
	// Output:
	// N = 16, 100 trials: most have a single pair of solutions: false
	// N = 64, 100 trials: most have a single pair of solutions: true
}
