package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/testenv"
)

// expand puts the same 64 nodes into one word of a block, takes a step, and returns that word's children.
func expand(in *csp.Instance, kernels kernels, core []float64, nodes []uint64, word int) (children stack) {
	w := newWorker(newPlan(in, kernels, compile(in.Rule(), kernels.words), core))
	parents := make(stack, word+1)
	for i := range parents {
		parents[i] = slab{make([]uint64, len(nodes)), 64}
	}
	copy(parents[word].rows, nodes)
	var lanes mask
	lanes[word] = w.pop(&parents, kernels.words)[word]
	lanes, _ = w.split(lanes)
	for _, block := range w.blocks {
		alive := w.propagate(block, lanes)
		w.push(&children, block, &alive)
	}
	return children
}

// A wrong weight or score would leave the counts right and only slow the search, so compare the children themselves.
func TestKernelsMakeTheSameChildren(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	compared := 0
	for trial := range trials(400) {
		rule := testenv.RandomRule(rng, 1+trial%csp.MaxK)
		if k := 3 + trial/2%4; trial%2 == 1 {
			rule = csp.MustParseRule(string(rune('1'+rng.IntN(k-1))) + "-in-" + string(rune('0'+k)))
		}
		in := covered(t, rng, rule, 40, 5+rng.IntN(40))
		core, nodes := make([]float64, in.N()), make([]uint64, 2*in.N())
		for v := range core {
			set, value := rng.Uint64()&rng.Uint64()&rng.Uint64()&rng.Uint64(), rng.Uint64()
			core[v], nodes[2*v], nodes[2*v+1] = 4*rng.Float64(), set&value, ^set|value
		}
		want := expand(in, portable(), core, nodes, 0)
		compared += want.nodes()
		for _, kind := range kernel.Available() {
			kernels := kernelsFor(kind)
			got := expand(in, kernels, core, nodes, rng.IntN(kernels.words))
			if !slices.EqualFunc(got, want, func(a, b slab) bool { return a.size == b.size && slices.Equal(a.rows, b.rows) }) {
				t.Fatalf("%v differs under %v", kind, rule)
			}
		}
	}
	if compared < 1000 {
		t.Errorf("only %d children were compared", compared)
	}
}
