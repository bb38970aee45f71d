// Package kernel names the instruction sets that the inner loops are written for. Call [Best] to choose one, and
// [Available] to test them all.
package kernel

import (
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/cpu"
)

// Kind is an instruction set.
type Kind int

// The instruction sets, slowest first.
const (
	Portable Kind = iota
	AVX2          // with FMA, BMI1 and BMI2
	AVX512        // F, DQ, BW and VL, and all of AVX2
)

func (k Kind) String() string { return [...]string{"portable", "avx2", "avx512"}[k] }

// Available lists the instruction sets that this processor runs, slowest first.
func Available() []Kind {
	x := &cpu.X86
	switch {
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2:
		return []Kind{Portable}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW || !x.HasAVX512VL:
		return []Kind{Portable, AVX2}
	}
	return []Kind{Portable, AVX2, AVX512}
}

// Best is the fastest available instruction set, or the available one that QUIETPLANT_KERNEL names.
func Best() Kind {
	kinds, wanted := Available(), os.Getenv("QUIETPLANT_KERNEL")
	for _, kind := range kinds {
		if strings.EqualFold(kind.String(), wanted) {
			return kind
		}
	}
	return kinds[len(kinds)-1]
}
