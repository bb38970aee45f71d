package theory

import "math"

// graph is a degree distribution as the formulas need it. Its degrees are real numbers, because the thresholds of
// regular graphs lie between integers.
type graph struct {
	degrees, shares []float64
	mean            float64
}

func regularGraph(l float64) graph { return graph{[]float64{l}, []float64{1}, l} }

func (d Degrees) graph() graph {
	g := graph{mean: d.Mean()}
	for _, w := range d.Weights() {
		g.degrees, g.shares = append(g.degrees, float64(w.Degree)), append(g.shares, w.Share)
	}
	return g
}

func (g graph) regular() bool { return len(g.degrees) == 1 }

// average is the mean of f over the variables.
func (g graph) average(f func(degree float64) float64) (sum float64) {
	for i, l := range g.degrees {
		sum += mul(g.shares[i], f(l))
	}
	return sum
}

func (g graph) share(degree float64) float64 {
	return g.average(func(l float64) float64 {
		if l == degree {
			return 1
		}
		return 0
	})
}

// excess is the mean number of further constraints behind an edge: the paper's γ.
func (g graph) excess() float64 {
	return g.average(func(l float64) float64 { return l * (l - 1) }) / g.mean
}

// edgeOdds is the log odds that an edge's variable is true, when every constraint sends the log odds message.
func (g graph) edgeOdds(message float64) float64 {
	if g.regular() {
		return mul(g.mean, message)
	}
	const floor = 1e-200
	likely, unlikely := floor, floor
	step, odds := exp(-math.Abs(message)), 0.0
	for i, l := range g.degrees {
		switch {
		case i == 0 || l != g.degrees[i-1]+1:
			odds = exp(-math.Abs(l * message))
		case odds > floor:
			odds = mul(odds, step)
		}
		edges := l * g.shares[i] / (1 + odds)
		likely, unlikely = likely+edges, unlikely+mul(edges, odds)
	}
	return math.Copysign(log(likely)-log(unlikely), message)
}
