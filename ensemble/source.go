package ensemble

import (
	"math/bits"
	"math/rand/v2"

	"github.com/quietplant/quietplant/internal/random"
)

// source turns a ChaCha8 stream into exactly uniform draws, with few of its bits.
type source struct {
	*rand.ChaCha8
	spare    uint32
	hasSpare bool
}

func newSource(seed, purpose string, indices ...int) *source {
	return &source{ChaCha8: random.Stream(seed, purpose, indices...)}
}

// below draws from 0 to n-1, for n below 2^32, by Lemire's multiplication.
func (s *source) below(n int) int {
	for {
		half := s.spare
		if s.hasSpare = !s.hasSpare; s.hasSpare {
			word := s.Uint64()
			half, s.spare = uint32(word), uint32(word>>32)
		}
		product := uint64(half) * uint64(n)
		if low, bound := uint32(product), uint32(n); low >= bound || low >= -bound%bound {
			return int(product >> 32)
		}
	}
}

// unit draws from (0, 1].
func (s *source) unit() float64 { return float64(float64(s.Uint64()>>11+1) / (1 << 53)) }

// shuffle is Fisher and Yates's. Where the bounds allow, one word gives three positions: they are the mixed-radix
// digits of one draw below the product of the bounds.
func (s *source) shuffle(values []int32) {
	n := uint64(len(values))
	for ; n > 1<<20; n-- {
		i := s.below(int(n))
		values[i], values[n-1] = values[n-1], values[i]
	}
	for n >= 3 {
		i, rest := bits.Mul64(s.Uint64(), n)
		j, rest := bits.Mul64(rest, n-1)
		k, rest := bits.Mul64(rest, n-2)
		if product := n * (n - 1) * (n - 2); rest < product && rest < -product%product {
			continue
		}
		values[i], values[n-1] = values[n-1], values[i]
		values[j], values[n-2] = values[n-2], values[j]
		values[k], values[n-3] = values[n-3], values[k]
		n -= 3
	}
	if n == 2 && s.below(2) == 0 {
		values[0], values[1] = values[1], values[0]
	}
}

// binomial counts the successes in n trials of chance p, by inversion outwards from the mode, in time O(√n).
func (s *source) binomial(n int, p float64) int {
	if p >= 1 {
		return n
	}
	odds, mode := p/(1-p), min(n, int(float64(n+1)*p))
	// walk adds up the terms, relative to the mode's, until they reach the goal or become negligible.
	walk := func(goal float64) (count int, sum float64) {
		const negligible = 1e-17
		count, sum = mode, 1
		for i, term := mode, 1.0; sum < goal && i < n && term > negligible; i++ {
			term = float64(term * (odds * float64(n-i) / float64(i+1)))
			count, sum = i+1, sum+term
		}
		for i, term := mode, 1.0; sum < goal && i > 0 && term > negligible; i-- {
			term = float64(term * (float64(i) / (odds * float64(n-i+1))))
			count, sum = i-1, sum+term
		}
		return count, sum
	}
	_, total := walk(float64(n + 2))
	count, _ := walk(s.unit() * total)
	return count
}
