package certify_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"time"

	"github.com/quietplant/quietplant/certify"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/theory"
)

func Example() {
	degrees, _ := theory.Regular(3)
	spec := ensemble.Spec{Rule: csp.MustParseRule("2-in-4"), N: 100, Degrees: degrees}
	result, err := certify.Generate(context.Background(), spec, rand.Text(), certify.Options{Budget: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Instance.M(), "constraints,", result.Key.Unique)
	// Output: 75 constraints, certified
}
