package ensemble_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/theory"
)

func Example() {
	degrees, _ := theory.Regular(3)
	spec := ensemble.Spec{Rule: csp.MustParseRule("2-in-4"), N: 200, Degrees: degrees}
	in, key, err := ensemble.Generate(context.Background(), spec, rand.Text(), 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(in.M(), "constraints,", csp.Violated(in, key.Solution), "violated")
	// Output: 150 constraints, 0 violated
}

func ExampleSpec_Nearest() {
	degrees, _ := theory.Regular(3)
	fmt.Println(ensemble.Spec{Rule: csp.MustParseRule("2-in-4"), N: 250, Degrees: degrees}.Nearest())
	// Output: 248 252
}
