package linear

import (
	"slices"

	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/linalg"
)

const (
	maxScreens     = 256
	screensPerWord = 8
	// Screens are added until a leaf is expected to keep this many false candidates.
	falseSurvivors = 0.002
)

// sieve discards nearly all of a leaf's candidates by look-ups. A screen watches as many variables as one table
// index stands for, and tabulates the lanes that survive for each pattern of their offsets. Modulo 2 it tests one
// constraint, and modulo a larger prime that its variables are 0 or 1.
type sieve struct {
	field   linalg.Field
	all     lanes
	word    int // where the screens' variables start in a node
	size    int // of one screen's table; no larger than it must be, or the tables would collide in the cache
	screens []lanes
	kind    kernel.Kind
}

// newSieve builds the screens, and makes the tree watch their variables.
func newSieve(t *tree, l *leaf) *sieve {
	s, width := &sieve{field: t.field, all: l.all, size: 256, kind: kernel.Best()}, t.field.Lanes()/screensPerWord
	groups, fill := screenGroups(t, width), l.fillBinaryScreen
	if t.field.Prime() == 2 {
		fill, s.size = l.fillConstraintScreen, 1<<min(t.in.Rule().K()-1, width)
	} else if width == 1 {
		s.size = t.field.Prime()
	}
	var watched []int32
	survivors := float64(leafLanes)
	for i, group := range groups[:min(len(groups), maxScreens)] {
		if i%screensPerWord == 0 {
			if survivors < falseSurvivors {
				break
			}
			// A screen without variables passes everything.
			s.screens = append(s.screens, slices.Repeat([]lanes{l.all}, screensPerWord*s.size)...)
		}
		survivors *= fill(s.screens[i*s.size:], group)
		if t.field.Prime() == 2 {
			group = group[:len(group)-1]
		}
		watched = slices.Concat(watched, group, slices.Repeat([]int32{-1}, width-len(group)))
	}
	s.word = t.watch(watched)
	return s
}

// screenGroups lists the variables of each possible screen. A short tree does not repay any.
func screenGroups(t *tree, width int) (groups [][]int32) {
	inLeaf := func(v int32) bool { return int(t.depth[v]) > t.height }
	switch {
	case t.height < 6:
	case t.field.Prime() > 2:
		var variables []int32
		for v := range int32(t.in.N()) {
			if inLeaf(v) && !slices.Contains(t.free[t.height:], int(v)) {
				variables = append(variables, v)
			}
		}
		groups = slices.Collect(slices.Chunk(variables, width))
	case t.in.Rule().K() <= width+1:
		for a := range t.in.M() {
			if slices.ContainsFunc(t.in.Constraint(a), inLeaf) {
				groups = append(groups, t.in.Constraint(a))
			}
		}
	}
	return groups
}

// fillConstraintScreen tabulates a constraint by the offsets of all but its last variable, which the equation gives.
// It returns the share of candidates that pass.
func (l *leaf) fillConstraintScreen(table []lanes, constraint []int32) float64 {
	offsets, last, passed := l.field.NewVector(l.in.N()), len(constraint)-1, 0
	residue := l.in.Rule().Sums()[0] % 2
	for pattern := range 1 << last {
		clear(offsets)
		parity := residue
		for j, v := range constraint[:last] {
			l.field.Put(offsets, int(v), pattern>>j&1)
			parity ^= pattern >> j & 1
		}
		l.field.Put(offsets, int(constraint[last]), parity)
		for w := range leafWords {
			table[pattern][w] = l.satisfying(constraint, offsets, w)
		}
		passed += table[pattern].count()
	}
	return float64(passed) / float64(int(leafLanes)<<last)
}

// fillBinaryScreen tabulates where all the variables are 0 or 1, and returns the share of candidates that pass.
func (l *leaf) fillBinaryScreen(table []lanes, variables []int32) float64 {
	prime, patterns := l.field.Prime(), 1
	for range variables {
		patterns *= prime
	}
	for pattern := range patterns {
		offsets, pass := linalg.Vector{0}, l.all
		for j, v := range variables {
			offset := pattern % prime
			pattern /= prime
			l.field.Put(offsets, j, offset)
			for w := range pass {
				pass[w] &= l.split[v][offset].binary[w]
			}
		}
		table[byte(l.field.Indices(offsets[0]))] = pass
	}
	return float64(int(1)<<len(variables)) / float64(patterns)
}

// sift sets alive to a leaf's candidates that pass every screen, and reports whether there are any. It also returns
// the number of words of screens that it used.
func (s *sieve) sift(alive *lanes, node linalg.Vector) (some bool, words int) {
	*alive = s.all
	indices := node[s.word:]
	if len(indices) == 0 {
		return true, 0
	}
	if s.field.Prime() == 3 { // the one field whose words are not their own indices
		var converted [4]uint64 // each word of screens keeps (2/3)^32, so falseSurvivors needs far fewer
		for i, word := range indices {
			converted[i] = s.field.Indices(word)
		}
		indices = converted[:len(indices)]
	}
	passed := intersect(s.kind, alive, s.screens, s.size, indices)
	return passed == len(indices), min(passed+1, len(indices))
}

// intersectPortable narrows alive by one entry of each table, which a byte of the indices names. It returns the
// number of words of indices after which some lane was still alive.
func intersectPortable(alive *lanes, tables []lanes, size int, indices []uint64) int {
	a0, a1, a2, a3, a4, a5, a6, a7 := alive[0], alive[1], alive[2], alive[3], alive[4], alive[5], alive[6], alive[7]
	first := 0
	for i, word := range indices {
		for range screensPerWord {
			p := &tables[first+int(byte(word))]
			a0, a1, a2, a3, a4, a5, a6, a7 = a0&p[0], a1&p[1], a2&p[2], a3&p[3], a4&p[4], a5&p[5], a6&p[6], a7&p[7]
			first, word = first+size, word>>8
		}
		if a0|a1|a2|a3|a4|a5|a6|a7 == 0 {
			clear(alive[:])
			return i
		}
	}
	*alive = lanes{a0, a1, a2, a3, a4, a5, a6, a7}
	return len(indices)
}
