package suite_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/suite"
	"github.com/quietplant/quietplant/theory"
)

func Example() {
	dir, err := os.MkdirTemp("", "suite")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	degrees, _ := theory.Regular(3)
	// Give a Target in place of N to calibrate, and a Solver such as "cadical -q {}" in place of our own search.
	spec := suite.Spec{Rule: csp.MustParseRule("2-in-4"), Degrees: degrees, N: 48, Count: 2}
	manifest, err := suite.Run(context.Background(), dir, spec, suite.Options{})
	if err != nil {
		log.Panic(err)
	}
	for _, entry := range manifest.Instances {
		fmt.Println(entry.File, entry.Outcome, entry.Certified)
	}
	// Output:
	// 2-in-4-n48-0001.cnf solved true
	// 2-in-4-n48-0002.cnf solved true
}
