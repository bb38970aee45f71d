package calibrate

import (
	"math"

	"github.com/quietplant/quietplant/ensemble"
)

// maxEdges bounds the sizes, for a solver to which the family is easy.
const maxEdges = 3_000_000

// For is a search, still without its target, over the possible sizes of an ensemble, whose N it ignores.
// Smallest is a size that any working solver settles at once, or 0 if the ensemble has no sizes.
func For(spec ensemble.Spec) Search {
	around := func(n float64) (below, above int) {
		sized := spec
		sized.N = int(math.Round(min(n, maxEdges/spec.Degrees.Mean())))
		return sized.Nearest()
	}
	_, smallest := around(float64(max(20, 2*spec.Rule.K())))
	return Search{Smallest: smallest, Nearest: func(n float64) int {
		below, above := around(n)
		if above == 0 || below != 0 && n-float64(below) < float64(above)-n {
			return below
		}
		return above
	}}
}
