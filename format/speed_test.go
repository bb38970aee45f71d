package format_test

import (
	"io"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
)

// large has three times as many edges as variables, and is quick to draw.
func large(n int) *csp.Instance {
	rng, legs := seeded(1), make([]int32, 0, 3*n)
	for len(legs)+4 <= cap(legs) {
		c := []int32{rng.Int32N(int32(n)), rng.Int32N(int32(n)), rng.Int32N(int32(n)), rng.Int32N(int32(n))}
		if slices.Sort(c); csp.CheckConstraint(c, n) == nil {
			legs = append(legs, c...)
		}
	}
	in, _ := csp.NewInstance(csp.MustParseRule("2-in-4"), n, legs)
	return in
}

func BenchmarkWrite(b *testing.B) {
	in := large(2_000_000)
	for _, f := range format.All() {
		b.Run(string(f), func(b *testing.B) {
			b.SetBytes(int64(len(written(b, in, f, format.Options{}))))
			for b.Loop() {
				if err := format.Write(b.Context(), io.Discard, in, f, format.Options{Threads: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWriteSmall(b *testing.B) {
	in := large(200)
	for b.Loop() {
		if err := format.Write(b.Context(), io.Discard, in, format.CNF, format.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	in := large(500_000)
	for _, f := range readable {
		b.Run(string(f), func(b *testing.B) {
			text := written(b, in, f, format.Options{})
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := read(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
