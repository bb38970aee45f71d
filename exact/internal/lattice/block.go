package lattice

import (
	"math"
	"slices"
	"sync"
)

const (
	sharedDepth = 10     // the depth at which threads take turns with the subtrees
	sharedNodes = 10_000 // the size of search that is worth starting threads for
)

// blockTeam is one block search for each thread.
type blockTeam struct {
	members     []*blockSearch
	last, nodes int // the nodes of the last search, and of all
}

func newBlockTeam(size, threads int) *blockTeam {
	team := &blockTeam{}
	for turn := range threads {
		team.members = append(team.members, newBlockSearch(size, turn))
	}
	return team
}

// shortest returns the multiples of rows first to end-1 that give a vector shorter than row first, or nil.
func (t *blockTeam) shortest(coords triangle, first, end int) []float64 {
	members := t.members[:min(len(t.members), 1+t.last/sharedNodes)]
	var threads sync.WaitGroup
	for _, s := range members[1:] {
		threads.Go(func() { s.run(coords, first, end, len(members)) })
	}
	best := members[0]
	best.run(coords, first, end, len(members))
	threads.Wait()
	t.last = 0
	for _, s := range members {
		t.last += s.nodes
		if s.radius < best.radius {
			best = s
		}
	}
	t.nodes += t.last
	return best.best
}

// blockSearch looks for a short vector in a block of rows. It may miss the shortest, which only costs time later.
type blockSearch struct {
	mu, sums           [][]float64 // sums[i][j] is the part of level i's centre that comes from levels j and up
	weight, share      []float64   // the squared diagonal, and the share of the radius that a level may use
	multiples, best    []float64
	stale              []int // the highest level whose multiple changed since sums[i] was computed
	radius             float64
	nodes              int
	turn, turns, dealt int // this search takes the subtrees whose number is turn, modulo turns
}

func newBlockSearch(size, turn int) *blockSearch {
	vectors := newMatrix(3, size)
	return &blockSearch{
		mu: newMatrix(size, size), sums: newMatrix(size, size+1), stale: make([]int, size),
		weight: vectors[0], share: vectors[1], multiples: vectors[2], turn: turn,
	}
}

func (s *blockSearch) run(coords triangle, first, end, turns int) {
	s.nodes, s.turns, s.dealt = 0, turns, 0
	size, logVolume := end-first, 0.0
	s.multiples = s.multiples[:size]
	for i := range size {
		unit := coords[first+i][first+i]
		logVolume += math.Log(unit)
		s.weight[i], s.stale[i], s.sums[i][size] = unit*unit, size-1, 0
		s.share[i] = min(1, float64(size-i)/float64(size)+0.1)
		for j := i + 1; j < size; j++ {
			s.mu[i][j] = coords[first+j][first+i] / unit
		}
	}
	s.best, s.radius = nil, lovasz*s.weight[0]
	if size > 30 { // the Gaussian heuristic says that a vector this short exists
		logGamma, _ := math.Lgamma(float64(size)/2 + 1)
		s.radius = min(s.radius, 1.15*math.Exp(2*(logVolume+logGamma)/float64(size))/math.Pi)
	}
	s.descend(size-1, 0)
}

func (s *blockSearch) descend(level int, above float64) {
	if level == len(s.multiples)-sharedDepth {
		if s.dealt++; s.dealt%s.turns != s.turn {
			return
		}
	}
	s.nodes++
	sums, mu := s.sums[level], s.mu[level]
	for j := s.stale[level]; j > level; j-- {
		sums[j] = sums[j+1] - s.multiples[j]*mu[j]
	}
	if level > 0 {
		s.stale[level-1] = max(s.stale[level-1], s.stale[level])
	}
	s.stale[level] = level
	centre := sums[level+1]
	multiple := math.RoundToEven(centre)
	step := math.Copysign(1, centre-multiple)
	for {
		length := above + (multiple-centre)*(multiple-centre)*s.weight[level]
		if !(length < s.radius*s.share[level]) {
			return
		}
		s.multiples[level] = multiple
		if level > 0 {
			s.stale[level-1] = max(s.stale[level-1], level)
			s.descend(level-1, length)
		} else if length > 0 {
			s.best, s.radius = slices.Clone(s.multiples), length
		}
		if above == 0 { // a vector and its negative are one
			multiple++
		} else { // zigzag away from the centre
			multiple, step = multiple+step, -step-math.Copysign(1, step)
		}
	}
}
