package experiment

import (
	"context"
	"flag"
	"math"
	"math/big"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/theory"
)

func init() { register[Count]() }

// Count counts every solution. Its columns are "single", the share of instances with just one solution or, under a
// symmetric rule, one complementary pair; "entropy", the mean of ln(solutions)/N over the satisfiable instances;
// and in the random ensemble "satisfiable".
type Count struct{}

// Name is "count".
func (*Count) Name() string { return "count" }

// Flags declares none.
func (*Count) Flags(*flag.FlagSet) {}

func (*Count) prepare(*Spec, []Point) error { return nil }

func (*Count) run(ctx context.Context, t trial) (journal.Result, error) {
	in, _, err := t.instance(ctx)
	if err != nil {
		return journal.Result{}, err
	}
	var count exact.Result
	result, err := t.timed(ctx, func(ctx context.Context) (err error) {
		count, err = exact.Count(ctx, in, exact.Options{Threads: 1})
		return err
	})
	if err != nil || count.Solutions == nil {
		return result, err
	}
	// An unfinished count is a lower bound, which may already settle the first two questions.
	found, excess := count.Solutions.Sign() > 0, count.Solutions.Cmp(big.NewInt(1+int64(bit(t.Rule.Symmetric()))))
	if count.Complete || excess > 0 {
		result.Values["single"] = bit(excess == 0)
	}
	if t.Random && (count.Complete || found) {
		result.Values["satisfiable"] = bit(found)
	}
	if count.Complete && found {
		result.Values["entropy"] = logarithm(count.Solutions) / float64(t.N)
	}
	return result, nil
}

// logarithm takes counts beyond the range of a float64.
func logarithm(count *big.Int) float64 {
	var mantissa big.Float
	exponent := new(big.Float).SetInt(count).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return (math.Log2(fraction) + float64(exponent)) * math.Ln2
}

func (*Count) quantities(spec Spec) []quantity {
	single := quantity{name: "single", label: "probability of a single solution", estimate: share("single")}
	if spec.Rule.Symmetric() {
		single.label = "probability of a single pair of solutions"
	}
	entropy := quantity{name: "entropy", label: "entropy, ln(solutions) / N", estimate: mean("entropy", 0, math.Ln2)}
	entropy.limit = func(rule csp.Rule, degrees theory.Degrees) float64 {
		verdict := theory.Assess(rule, degrees)
		if verdict.Solutions == theory.SolutionsUnknown || spec.Random && verdict.Entropy < 0 {
			return math.NaN()
		}
		return max(0, verdict.Entropy)
	}
	if spec.Random {
		return []quantity{satisfiable(), single, entropy, seconds("median seconds to count")}
	}
	single.limit = singleLimit
	return []quantity{single, entropy, seconds("median seconds to count")}
}

func satisfiable() quantity {
	return quantity{name: "satisfiable", label: "probability of a solution", estimate: share("satisfiable")}
}

func singleLimit(rule csp.Rule, degrees theory.Degrees) float64 {
	if verdict := theory.Assess(rule, degrees); verdict.Solutions != theory.SolutionsUnknown {
		return verdict.SingleProbability
	}
	return math.NaN()
}
