package theory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/random"
)

// The limits on a [Tree].
const (
	MaxDepth      = 1_000_000
	MaxPopulation = 10_000_000
)

// Tree describes a reconstruction problem: a typical solution is drawn on a tree, and only its leaves are shown.
type Tree struct {
	Depth      int     // the levels of constraints between the root and the leaves; 0 means 100
	Population int     // the messages that stand for each value on a level; 0 means 2000
	Noise      float64 // the probability that a leaf is shown flipped
	Erased     float64 // the probability that a leaf is not shown
	Seed       string
}

// Reconstruct measures, by population dynamics, how much the leaves tell of the root: the mean posterior probability
// of true for a true root, less that for a false one. This is 0 if they tell nothing, and 1 if they imply the root.
//
// In a deep tree of a locked rule it survives a little noise above l_d, and the erasure of nearly all leaves above l_l.
func Reconstruct(ctx context.Context, rule csp.Rule, degrees Degrees, tree Tree) (float64, error) {
	depth, size := cmp.Or(tree.Depth, 100), cmp.Or(tree.Population, 2000)
	switch {
	case depth < 0 || depth > MaxDepth || size < 0 || size > MaxPopulation:
		return 0, fmt.Errorf("the depth must be from 1 to %d, and the population from 1 to %d", MaxDepth, MaxPopulation)
	case !(tree.Noise >= 0 && tree.Noise <= 1 && tree.Erased >= 0 && tree.Erased <= 1):
		return 0, errors.New("the shares of noisy and of erased leaves must be from 0 to 1")
	}
	point, err := Planting(rule, degrees)
	if err != nil {
		return 0, err
	}
	if point.Occupied == 0 || point.Occupied == 1 {
		return 0, fmt.Errorf("%v has only its trivial solution at %s: nothing to reconstruct", rule, degrees.Describe())
	}
	p := newPopulation(point, size, rand.New(random.Stream(tree.Seed, "tree")))
	p.showLeaves(tree)
	weights := degrees.Weights()
	for level := depth; level > 0; level-- {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		p.updateConstraints()
		p.updateVariables(weights, level == 1)
		p.recentre()
		p.resample()
	}
	posterior, _ := p.posteriors()
	return posterior[1] - posterior[0], nil
}

// population holds samples of the messages on one level, apart for each true value of the variable. A message is the
// log likelihood ratio of true to false, so the uniform fixed point is 0.
type population struct {
	rng                    *rand.Rand
	occupied               float64
	variables, constraints [2][]float64
	// Given one variable's value: the cumulative law of how many of the K−1 others are true, and the probability of
	// each single assignment with that many.
	others, pattern [2][]float64
}

func newPopulation(point FixedPoint, size int, rng *rand.Rand) *population {
	p := &population{rng: rng, occupied: point.Occupied}
	k := len(point.Sums) - 1
	for value, prior := range [2]float64{1 - point.Occupied, point.Occupied} {
		p.variables[value], p.constraints[value] = make([]float64, size), make([]float64, size)
		total := 0.0
		for j := range k {
			chance := point.Sums[j+value] / binomial(k, j+value) / prior
			total += chance * binomial(k-1, j)
			p.pattern[value], p.others[value] = append(p.pattern[value], chance), append(p.others[value], total)
		}
	}
	return p
}

func (p *population) draw(cumulative []float64) int {
	i, _ := slices.BinarySearch(cumulative, (1-p.rng.Float64())*cumulative[len(cumulative)-1])
	return i
}

func (p *population) showLeaves(tree Tree) {
	evidence := math.Log((1 - tree.Noise) / tree.Noise)
	for value, messages := range p.variables {
		for i := range messages {
			if p.rng.Float64() < tree.Erased {
				continue
			}
			if messages[i] = evidence; (p.rng.Float64() < tree.Noise) == (value == 1) {
				messages[i] = -evidence
			}
		}
	}
}

// updateConstraints is eq. 1 on a constraint whose other variables are drawn as planting draws them.
func (p *population) updateConstraints() {
	k, size := len(p.others[0]), len(p.variables[0])
	var yes, no [2][]float64
	for value, messages := range p.variables {
		yes[value], no[value] = make([]float64, size), make([]float64, size)
		for i, message := range messages {
			yes[value][i], no[value][i] = chances(message)
		}
	}
	bySum := make([]float64, k)
	for value, messages := range p.constraints {
		for i := range messages {
			clear(bySum)
			bySum[0] = 1
			ones := p.draw(p.others[value])
			for child := range k - 1 {
				truth, pick := min(max(ones-child, 0), 1), p.rng.IntN(size)
				for j := child + 1; j > 0; j-- {
					bySum[j] = bySum[j]*no[truth][pick] + bySum[j-1]*yes[truth][pick]
				}
				bySum[0] *= no[truth][pick]
			}
			var ifFalse, ifTrue float64
			for j, weight := range bySum {
				ifFalse, ifTrue = ifFalse+weight*p.pattern[0][j], ifTrue+weight*p.pattern[1][j]
			}
			messages[i] = math.Log(ifTrue / ifFalse)
		}
	}
}

// updateVariables adds up the constraints below a variable. But for the root, it is reached along one of its edges.
func (p *population) updateVariables(weights []Weight, isRoot bool) {
	cumulative, total, above := make([]float64, len(weights)), 0.0, 1
	if isRoot {
		above = 0
	}
	for i, w := range weights {
		if !isRoot {
			w.Share *= float64(w.Degree)
		}
		total += w.Share
		cumulative[i] = total
	}
	for value, messages := range p.variables {
		for i := range messages {
			messages[i] = 0
			for range weights[p.draw(cumulative)].Degree - above {
				messages[i] += p.constraints[value][p.rng.IntN(len(messages))]
			}
		}
	}
}

// posteriors gives the mean posterior probability of true for each true value, and its slope under a common shift.
func (p *population) posteriors() (mean [2]float64, slope float64) {
	priorOdds := p.occupied / (1 - p.occupied)
	for value, prior := range [2]float64{1 - p.occupied, p.occupied} {
		size := float64(len(p.variables[value]))
		for _, message := range p.variables[value] {
			yes := 1 / (1 + math.Exp(-message)/priorOdds)
			mean[value] += yes / size
			slope += prior * yes * (1 - yes) / size
		}
	}
	return mean, slope
}

// recentre makes the mean posterior equal the prior, as it does exactly in an infinite population. Left alone, the
// sampling error of that mean grows by (K−1)γλ a level, well below l_l. Newton's steps are damped so that they
// vanish when the messages are nearly certain.
func (p *population) recentre() {
	for range 2 {
		mean, slope := p.posteriors()
		drift := p.occupied*(1-mean[1]) - (1-p.occupied)*mean[0]
		shift := drift / (slope + 0.02*p.occupied*(1-p.occupied))
		for _, messages := range p.variables {
			for i := range messages {
				messages[i] += max(-1, min(shift, 1))
			}
		}
	}
}

// resample redraws each value's messages from those of both values, weighted by the posterior that they give it. That
// changes nothing in an infinite population. In a finite one it keeps faint messages from drifting away from the truth.
func (p *population) resample() {
	pooled, size := slices.Concat(p.variables[0], p.variables[1]), len(p.variables[0])
	prior := [2]float64{1 - p.occupied, p.occupied}
	priorOdds := math.Log(prior[1] / prior[0])
	cumulative := [2][]float64{make([]float64, len(pooled)), make([]float64, len(pooled))}
	var total [2]float64
	for i, message := range pooled {
		yes, no := chances(message + priorOdds)
		for value, posterior := range [2]float64{no, yes} {
			total[value] += prior[i/size] * posterior
			cumulative[value][i] = total[value]
		}
	}
	for value, messages := range p.variables {
		from, offset := 0, 1-p.rng.Float64()
		for i := range messages {
			for cumulative[value][from] < (float64(i)+offset)/float64(size)*total[value] {
				from++
			}
			messages[i] = pooled[from]
		}
	}
}
