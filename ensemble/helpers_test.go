package ensemble

import (
	"math/rand/v2"
	"testing"

	"github.com/quietplant/quietplant/internal/random"
)

func testRand(purpose string) *rand.Rand { return rand.New(random.Stream("test", purpose)) }

// scaled is a number of samples, which -short cuts down.
func scaled(samples int) int {
	if testing.Short() {
		return samples / 10
	}
	return samples
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
