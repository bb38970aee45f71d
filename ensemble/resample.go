package ensemble

import (
	"math/bits"
	"slices"

	"github.com/quietplant/quietplant/csp"
)

// maxResampled is the largest N whose assignments are all tried.
const maxResampled = 20

// resample replaces the solution with a uniform one among all solutions. The weights of the censuses are asymptotic,
// and this makes the planted assignment exactly uniform at the sizes where they are least accurate.
func resample(in *csp.Instance, solution csp.Assignment, rng *source) {
	masks := make([]uint32, in.M())
	for e, v := range in.Legs() {
		masks[e/in.Rule().K()] |= 1 << v
	}
	// In this order a broken constraint rules out every code that differs only below its lowest variable.
	slices.SortFunc(masks, func(a, b uint32) int { return bits.TrailingZeros32(b) - bits.TrailingZeros32(a) })
	found, chosen := 0, uint32(0)
	for code := uint32(0); code < 1<<in.N(); code++ {
		broken := slices.IndexFunc(masks, func(mask uint32) bool {
			return !in.Rule().Allows(bits.OnesCount32(mask & code))
		})
		if broken >= 0 {
			code |= masks[broken]&-masks[broken] - 1
		} else if found++; rng.below(found) == 0 {
			chosen = code
		}
	}
	for v := range solution {
		solution[v] = chosen>>v&1 == 1
	}
}
