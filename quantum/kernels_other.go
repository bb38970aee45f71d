//go:build !amd64

package quantum

import "github.com/quietplant/quietplant/internal/kernel"

func sumFlips(_ kernel.Kind, sum, x []float64, first int, mirrored bool) {
	sumFlipsPortable(sum, x, first, mirrored)
}
