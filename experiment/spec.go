package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/theory"
)

// MaxTrials is the most trials of a sweep, over all its points.
const MaxTrials = journal.MaxTrials

// Spec defines a sweep. All but Trials is fixed once its folder exists.
type Spec struct {
	Rule    csp.Rule
	Sizes   []int // numbers of variables; for [Reconstruct], depths of the tree
	Degrees []theory.Degrees
	Random  bool // draw from the random ensemble, not the planted one
	Measure Measure
	Trials  int           // for each point
	Timeout time.Duration // the budget of one trial, without the drawing of its instance; 0 for none
	Seed    string        // empty for the seed that the folder has, or else a fresh one
}

// Point is one ensemble of the grid.
type Point struct {
	N       int            `json:"n"`     // the true size
	Asked   []int          `json:"asked"` // the sizes of the spec for which N is the nearest possible one
	Degrees theory.Degrees `json:"degrees"`
}

// name identifies the point in the journal and in its trials' seeds.
func (p Point) name() string { return fmt.Sprintf("n=%d degrees=%v", p.N, p.Degrees) }

func (spec Spec) ensemble(p Point) ensemble.Spec {
	return ensemble.Spec{Rule: spec.Rule, N: p.N, Degrees: p.Degrees, Random: spec.Random}
}

// normal sorts the axes and drops their repeats, so that the same grid is the same sweep however it was typed.
func (spec Spec) normal() (Spec, error) {
	spec.Sizes = slices.Compact(slices.Sorted(slices.Values(spec.Sizes)))
	order := func(a, b theory.Degrees) int {
		if order := cmp.Compare(a.Mean(), b.Mean()); order != 0 {
			return order
		}
		return strings.Compare(a.String(), b.String())
	}
	spec.Degrees = slices.CompactFunc(slices.SortedFunc(slices.Values(spec.Degrees), order),
		func(a, b theory.Degrees) bool { return order(a, b) == 0 })
	switch points := len(spec.Sizes) * len(spec.Degrees); {
	case spec.Rule.K() == 0 || spec.Measure == nil || points == 0:
		return spec, errors.New("a sweep needs a rule, a measure, sizes and degrees")
	case points > MaxPoints:
		return spec, fmt.Errorf("%d sizes by %d degrees are more than the limit of %d points",
			len(spec.Sizes), len(spec.Degrees), MaxPoints)
	case spec.Sizes[0] < 1:
		return spec, fmt.Errorf("the size %d is not positive", spec.Sizes[0])
	case spec.Timeout < 0:
		return spec, errors.New("the timeout is negative")
	}
	return spec, nil
}

// grid moves each size to the nearest possible one. Sizes that move to the same N become one point,
// as two would repeat the same trials and pass for independent results.
func (spec Spec) grid() ([]Point, error) {
	_, free := spec.Measure.(sizer)
	var points []Point
	for _, degrees := range spec.Degrees {
		first := len(points)
		for _, size := range spec.Sizes {
			p := Point{size, []int{size}, degrees}
			if !free {
				var err error
				if p.N, err = nearest(spec.ensemble(p)); err != nil {
					return nil, fmt.Errorf("%s: %w", degrees.Describe(), err)
				}
			}
			if last := len(points) - 1; last >= first && points[last].N == p.N {
				points[last].Asked = append(points[last].Asked, size)
			} else {
				points = append(points, p)
			}
		}
	}
	return points, nil
}

// nearest prefers the larger of two sizes that are as near.
func nearest(spec ensemble.Spec) (int, error) {
	err := spec.Check()
	size, ok := errors.AsType[*ensemble.SizeError](err)
	switch {
	case !ok || size.Below == 0 && size.Above == 0:
		return spec.N, err
	case size.Below == 0 || size.Above != 0 && size.Above-spec.N <= spec.N-size.Below:
		return size.Above, nil
	}
	return size.Below, nil
}
