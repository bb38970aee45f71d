package ensemble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"unicode/utf8"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/theory"
)

// Generator is the version of the sampling algorithm. It changes whenever a seed would give another instance.
const Generator = 1

// Spec names an ensemble.
type Spec struct {
	Rule    csp.Rule       `json:"rule"`
	N       int            `json:"n"`
	Degrees theory.Degrees `json:"degrees"`
	Random  bool           `json:"random"` // plant nothing, so that the instance may have no solution
}

// Generate draws an instance on the given number of threads, or on all cores for 0. Whoever knows or guesses the seed
// knows the solution, so take it from crypto/rand's Text unless the instance is only for your own use.
//
// The errors are those of [Spec.Check], and the context's.
func Generate(ctx context.Context, spec Spec, seed string, threads int) (*csp.Instance, *Key, error) {
	if !utf8.ValidString(seed) {
		return nil, nil, errors.New("the seed is not UTF-8 text, so a key could not hold it")
	}
	// One seed used for two specs must not plant related solutions.
	root := random.Derive(seed, fmt.Sprintln(spec.Rule.Vector(), spec.N, spec.Degrees, spec.Random))
	w := &work{ctx, root, cmp.Or(max(threads, 0), runtime.GOMAXPROCS(0)), newSource(root, "ensemble")}
	c, err := spec.drawCensus(drawTries, w.rng)
	if err != nil {
		return nil, nil, err
	}
	approximate := !spec.Random && c.equilibrate(w.rng)
	legs, solution, err := w.wire(c)
	if err != nil {
		return nil, nil, err
	}
	in, err := csp.NewInstance(spec.Rule, spec.N, legs)
	if err != nil {
		return nil, nil, err
	}
	switch {
	case spec.Random:
		solution = nil
	case approximate && spec.N <= maxResampled:
		resample(in, solution, w.rng)
	case spec.Rule.Symmetric() && w.rng.below(2) == 1: // the chain cannot cross between two mirror fixed points
		for v, value := range solution {
			solution[v] = !value
		}
	}
	return in, &Key{KeyFormat, Generator, spec, seed, Unchecked, solution}, nil
}
