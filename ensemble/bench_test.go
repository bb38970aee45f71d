package ensemble

import (
	"fmt"
	"testing"
)

func BenchmarkGenerate(b *testing.B) {
	for _, s := range []Spec{
		spec("2-in-4", 200, "3"), spec("2-in-4", 100, "poisson:3"), spec("4-in-8", 120, "5"), spec("0010100", 120, "4"),
		spec("2-in-4", 10_000_000, "3"), spec("2-in-4", 10_000_000, "poisson:3"), spec("0010100", 6_000_000, "5"),
	} {
		b.Run(s.name(), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, _, err := Generate(b.Context(), s, fmt.Sprint(i), 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
