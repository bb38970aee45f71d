package linear

import (
	"math/rand/v2"
	"slices"

	"github.com/quietplant/quietplant/internal/linalg"
)

// tree branches on all but the last few free variables, and prunes as soon as a decided variable or a constraint
// fails. A node is a short vector: the digits of the watched variables only.
type tree struct {
	*frame
	height  int
	watched []int32
	slot    []int32 // by variable that the tree decides: its place in a node
	levels  []level // by depth, from 0 to height
	root    linalg.Vector
	steps   []linalg.Vector // by depth: what setting the next free variable adds to a node
}

// level is the tests that become possible at one depth.
type level struct {
	binary []int32 // the slots whose digit must be 0 or 1
	sums   []sumTest
}

// sumTest checks the decided part of a constraint.
type sumTest struct {
	slots    []int32
	feasible uint64 // bit s is set when the rest can complete a sum of s
}

func newTree(fr *frame) *tree {
	t := &tree{frame: fr, height: max(0, len(fr.basis)-leafDepth), slot: make([]int32, fr.in.N())}
	t.levels = make([]level, t.height+1)
	for v, depth := range fr.depth {
		if int(depth) > t.height {
			continue
		}
		t.slot[v], t.watched = int32(len(t.watched)), append(t.watched, int32(v))
		if fr.field.Prime() > 2 && (depth == 0 || fr.free[depth-1] != v) {
			t.levels[depth].binary = append(t.levels[depth].binary, t.slot[v])
		}
	}
	for a := range fr.in.M() {
		t.addSumTests(fr.in.Constraint(a))
	}
	t.watch(nil)
	return t
}

// addSumTests tests a constraint at each depth where more of it is decided and some sum has become impossible.
func (t *tree) addSumTests(constraint []int32) {
	variables := slices.Clone(constraint)
	slices.SortFunc(variables, func(u, v int32) int { return int(t.depth[u]) - int(t.depth[v]) })
	var slots []int32
	for i, v := range variables {
		depth, open := t.depth[v], len(variables)-i-1
		if int(depth) > t.height {
			return
		}
		if slots = append(slots, t.slot[v]); open > 0 && t.depth[variables[i+1]] == depth {
			continue
		}
		var feasible uint64
		for rest := range open + 1 {
			feasible |= t.in.Rule().Mask() >> rest
		}
		if all := uint64(1)<<(len(slots)+1) - 1; feasible&all != all {
			t.levels[depth].sums = append(t.levels[depth].sums, sumTest{slots, feasible})
		}
	}
}

// watch makes nodes carry further variables, and returns the word of a node at which they start.
func (t *tree) watch(variables []int32) (word int) {
	for len(t.watched)%t.field.Lanes() != 0 {
		t.watched = append(t.watched, -1)
	}
	word, t.watched = len(t.watched)/t.field.Lanes(), append(t.watched, variables...)
	t.root, t.steps = t.project(t.origin, t.watched), nil
	for _, vector := range t.basis[:t.height] {
		t.steps = append(t.steps, t.project(vector, t.watched))
	}
	return word
}

// admits runs the tests of one depth.
func (t *tree) admits(depth int, node linalg.Vector) bool {
	tests := &t.levels[depth]
	for _, slot := range tests.binary {
		if t.field.Get(node, int(slot)) > 1 {
			return false
		}
	}
	for _, test := range tests.sums {
		sum := 0
		for _, slot := range test.slots {
			sum += t.field.Get(node, int(slot))
		}
		if test.feasible>>sum&1 == 0 {
			return false
		}
	}
	return true
}

// roots is the admitted nodes of depth 0.
func (t *tree) roots() []linalg.Vector {
	if !t.admits(0, t.root) {
		return nil
	}
	return []linalg.Vector{t.root}
}

// children returns the admitted children of nodes of one depth.
func (t *tree) children(depth int, nodes []linalg.Vector) []linalg.Vector {
	children, width := make([]linalg.Vector, 0, 2*len(nodes)), len(t.root)
	store := make(linalg.Vector, len(nodes)*width)
	for i, node := range nodes {
		raised := store[i*width : (i+1)*width]
		t.field.Add(raised, node, t.steps[depth])
		for _, child := range [...]linalg.Vector{node, raised} {
			if t.admits(depth+1, child) {
				children = append(children, child)
			}
		}
	}
	return children
}

// census estimates the size of a tree from a population of nodes that is thinned at each depth.
type census struct {
	nodes, leaves float64
	sample        []linalg.Vector // of the leaves
}

func (t *tree) census(population int, rng *rand.Rand) census {
	c, weight := census{sample: t.roots()}, 1.0
	for depth := range t.height {
		c.nodes += 2 * weight * float64(len(c.sample))
		all := t.children(depth, c.sample)
		if c.sample = all; len(all) > population {
			rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			c.sample, weight = all[:population], weight*float64(len(all))/float64(population)
		}
		if len(all) == 0 {
			// The population may have died by chance, so what it stood for is charged down to the leaves.
			c.nodes += (weight - 1) * float64(t.height-depth)
			break
		}
	}
	c.leaves = weight * float64(len(c.sample))
	return c
}
