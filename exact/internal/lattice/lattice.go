// Package lattice lists the solutions of an R-in-K instance by lattice reduction. Call [New].
//
// The constraints are linear equations over the integers, and their integer solutions are a shifted lattice of about
// N-M dimensions. The search branches on the coordinates in a reduced basis of that lattice, instead of on variables,
// and cuts a branch when it can show that it misses the unit cube.
package lattice

import (
	"context"
	"errors"
	"math"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/kernel"
)

// The search is hopeless long before these limits, and its matrices stay under 100 MB.
const (
	maxVariables = 1000
	maxDimension = 200
)

const (
	firstBlock, blockStep = 20, 4
	maxBlock              = 60
	stageGrowth           = 3        // one more stage of reduction costs about so many times the last
	firstGain, leastGain  = 0.5, 0.1 // shares of the search that a stage saves: at first, and on average at the end
	estimateSeconds       = 0.2      // the most that a stage may cost for the sake of an estimate
)

// ErrUnsuited means that the instance is not R-in-K, is too large, or has no basis that floats can be trusted with.
var ErrUnsuited = errors.New("the instance does not suit the lattice search")

// Search is the engine for one instance.
type Search struct {
	in                 *csp.Instance
	kind               kernel.Kind
	threads            int
	tree               *tree  // the smallest so far; nil when there is no integer solution
	reduced            *coset // after the last stage of reduction, which these describe:
	block              int
	stageSeconds, gain float64
	nodes, seconds     float64 // estimates for the tree
}

// SetupSeconds estimates what [New] costs. It is +Inf for an instance that does not suit.
func SetupSeconds(in *csp.Instance) float64 {
	n := float64(in.N())
	if in.Rule().Modulus() != 0 || in.N() > maxVariables || in.N()-in.M() > maxDimension {
		return math.Inf(1)
	}
	d := n * max(0.3, 1-1.6*n/float64(len(in.Legs()))) // about the dimension at which reduction begins
	return 1e-4 + 5e-9*n*d*d
}

// LeastSeconds is about the quickest search seen in as many dimensions, among instances that other engines can do too.
func LeastSeconds(in *csp.Instance) float64 { return 0.05 * math.Exp2(float64(in.N()-in.M()-90)/6) }

// New solves the equations and reduces the basis.
func New(ctx context.Context, in *csp.Instance, kind kernel.Kind, threads int) (*Search, error) {
	if math.IsInf(SetupSeconds(in), 1) {
		return nil, ErrUnsuited
	}
	s := &Search{in: in, kind: kind, threads: threads, block: firstBlock - blockStep}
	solutions, err := integerSolutions(ctx, in)
	if solutions == nil {
		return s, err
	}
	solutions.shorten(ctx)
	if !s.reduce(ctx, solutions) {
		return nil, errors.Join(ErrUnsuited, ctx.Err())
	}
	return s, ctx.Err()
}

// reduce runs the next stage of reduction, and searches the result from then on if it is sound and seems best.
func (s *Search) reduce(ctx context.Context, c *coset) bool {
	s.block += blockStep
	s.stageSeconds = c.improve(ctx, s.block, s.threads)
	t := newTree(c, s.kind)
	if t == nil {
		return false
	}
	nodes, work := t.sample(ctx, int(min(16+100*math.Sqrt(s.seconds), 1024)))
	seconds := work * secondsPerEntry[s.kind]
	if s.reduced, s.gain = c, firstGain; s.tree != nil {
		s.gain = max(leastGain, 1-seconds/s.seconds)
	}
	if s.tree == nil || seconds < s.seconds {
		s.tree, s.nodes, s.seconds = t, nodes, seconds
	}
	return true
}

// prepare goes on reducing while a stage costs less than it should save. Threads share the search far better.
func (s *Search) prepare(ctx context.Context, stageLimit float64) {
	for s.tree != nil && s.block < min(maxBlock, len(s.tree.basis)) && ctx.Err() == nil &&
		stageGrowth*s.stageSeconds < min(stageLimit, s.gain*s.seconds/float64(s.threads)) {
		if !s.reduce(ctx, s.reduced.clone()) {
			s.block = maxBlock
		}
	}
}

// Seconds implements the engine's estimate.
func (s *Search) Seconds(ctx context.Context) float64 { return s.SecondsAgainst(ctx, math.Inf(1)) }

// SecondsAgainst is Seconds when another engine needs the given time. The further behind that this search is, the less
// it spends on catching up.
func (s *Search) SecondsAgainst(ctx context.Context, rival float64) float64 {
	limit := estimateSeconds
	if s.seconds > rival {
		limit = min(limit, rival*rival/s.seconds/4)
	}
	s.prepare(ctx, limit)
	return s.seconds
}
