package bp

import (
	"math"

	"github.com/quietplant/quietplant/csp"
)

// Result is where a run ended. Its methods take time linear in the instance.
type Result struct {
	Sweeps    int
	Change    float64 // the mean change of a message in the last sweep
	Converged bool    // whether the stopping rule was met
	state     *state
}

// Marginals gives each variable's probability of being true (eq. 2).
func (r *Result) Marginals() []float64 {
	s := r.state
	marginals := make([]float64, s.n)
	for v := range marginals {
		marginals[v] = 0.5 // for a variable in no constraint
	}
	for v, e := range s.legs {
		odds := s.odds(s.total[s.variable[e]])
		marginals[v] = odds / (1 + odds)
	}
	return marginals
}

// Assignment gives each variable its likelier value, and false on a tie. It need not be a solution.
func (r *Result) Assignment() csp.Assignment {
	s := r.state
	x := make(csp.Assignment, s.n)
	for v, e := range s.legs {
		x[v] = s.total[s.variable[e]] > 0
	}
	return x
}

// Overlap is the share of variables whose likelier value is that in x, which must have a value for each.
// Under a symmetric rule it is the larger of the shares for x and for its complement. Chance gives about ½.
func (r *Result) Overlap(x csp.Assignment) float64 {
	overlap := 1 - float64(r.Assignment().Distance(x))/float64(max(1, len(x)))
	if r.state.in.Rule().Symmetric() {
		return max(overlap, 1-overlap)
	}
	return overlap
}

// Polarization is the mean of (2χ-1)² over the marginals χ: 0 when all are ½, and 1 when all are certain.
func (r *Result) Polarization() float64 {
	s, sum := r.state, 0.0
	for _, total := range s.total[:s.n] {
		odds := s.odds(total)
		bias := (odds - 1) / (odds + 1)
		sum += bias * bias
	}
	return sum / float64(max(1, s.n))
}

// Uniform reports whether almost all messages are equal: 99% of them within 0.04 of the mean natural log-odds,
// which near ½ is 0.01 in probability.
func (r *Result) Uniform() bool {
	s := r.state
	edges, outliers := len(s.in.Legs()), 0
	sum, product := 0.0, 1.0 // a logarithm for each message would cost as much as ten sweeps
	for e := range s.edges {
		if product *= float64(s.message[e]); product > 0x1p900 || product < 0x1p-900 {
			sum, product = sum+math.Log(product), 1
		}
	}
	mean := (sum + math.Log(product)) / float64(max(1, edges))
	low, high := float32(math.Exp(mean-0.04)), float32(math.Exp(mean+0.04))
	for e := range s.edges {
		if s.message[e] < low || s.message[e] > high {
			outliers++
		}
	}
	return 100*outliers <= edges
}

// Contradiction reports whether messages that are all but certain (odds past 2^16) disagree about a variable, or
// leave a constraint no allowed sum. The marginals then mean nothing. It does not prove the instance unsatisfiable.
func (r *Result) Contradiction() bool {
	s := r.state
	const sure = 1 << 16
	verdict := make([]int8, s.n)
	for e, v := range s.edges {
		var sign int8
		if s.message[e] > sure {
			sign = 1
		} else if s.message[e] < 1.0/sure {
			sign = -1
		}
		if sign*verdict[v] < 0 {
			return true
		}
		verdict[v] |= sign
	}
	for first := range s.slots {
		sums := uint64(1) // bit r is set while r is a possible sum
		for i := range s.k {
			switch verdict[s.variable[first+i*s.width]] {
			case 1:
				sums <<= 1
			case 0:
				sums |= sums << 1
			}
		}
		if sums&s.in.Rule().Mask() == 0 {
			return true
		}
	}
	return false
}

// Entropy is the Bethe entropy for each variable, in nats (eqs. 5 and 6). It is -Inf at a [Result.Contradiction].
func (r *Result) Entropy() float64 {
	if r.Contradiction() {
		return math.Inf(-1)
	}
	// With messages scaled to ψ_0 = 1, Z^i is 1 + 2^total. It counts once for the variable and once against each edge.
	s, sum := r.state, 0.0
	var c constraint
	for _, total := range s.total[:s.n] {
		sum += softPlus(s.log2(total))
	}
	for first := range s.slots {
		s.weighAt(&c, first)
		sum += math.Log2(c.empty[0] + c.odds[0]*c.full[0])
		for i := range s.k {
			e := first + i*s.width
			total := s.log2(s.total[s.variable[e]])
			cut := max(0, total-math.Log2(float64(s.message[e]))-certainBits) // what bounded took from the cavity
			sum += cut - softPlus(total)
		}
	}
	return sum * math.Ln2 / float64(max(1, s.n))
}

// softPlus is log2(1 + 2^h).
func softPlus(h float64) float64 { return max(h, 0) + math.Log1p(math.Exp2(-math.Abs(h)))/math.Ln2 }
