package linear

import (
	"math/bits"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/linalg"
)

// A leaf tries all values of the last leafDepth free variables at once, one combination in each bit lane.
const (
	leafDepth = 9
	leafLanes = 1 << leafDepth
	leafWords = leafLanes / 64
)

// lanes is a set of a leaf's candidates.
type lanes [leafWords]uint64

func (l *lanes) count() (count int) {
	for _, word := range l {
		count += bits.OnesCount64(word)
	}
	return count
}

// leaf evaluates variables in every lane. A variable's offset is its digit in lane 0.
type leaf struct {
	in    *csp.Instance
	field linalg.Field
	all   lanes         // the lanes in use, which are fewer when the space is small
	split [][]laneSplit // by variable, then by offset
}

// laneSplit is where a variable is 1, and where it is either 0 or 1.
type laneSplit struct{ one, binary lanes }

func newLeaf(t *tree) *leaf {
	l := &leaf{in: t.in, field: t.field, split: make([][]laneSplit, t.in.N())}
	basis := t.basis[t.height:]
	for lane := range 1 << len(basis) {
		l.all[lane/64] |= 1 << (lane % 64)
	}
	known := map[[leafDepth]byte][]laneSplit{}
	for v := range l.split {
		var form [leafDepth]byte
		for j, vector := range basis {
			form[j] = byte(t.field.Get(vector, v))
		}
		if known[form] == nil {
			known[form] = splitLanes(form[:len(basis)], byte(t.field.Prime()))
		}
		l.split[v] = known[form]
	}
	return l
}

// splitLanes tabulates, for each offset, a variable with the given coefficients on the leaf's free variables.
func splitLanes(form []byte, prime byte) []laneSplit {
	var digits [leafLanes]byte
	var where [linalg.MaxPrime]lanes
	where[0][0] = 1
	for j, coefficient := range form {
		for lane := 1 << j; lane < 2<<j; lane++ {
			digit := digits[lane-1<<j] + coefficient
			digits[lane] = min(digit, digit-prime)
			where[digits[lane]][lane/64] |= 1 << (lane % 64)
		}
	}
	splits := make([]laneSplit, prime)
	for offset := range prime {
		one, zero := &where[(prime+1-offset)%prime], &where[(prime-offset)%prime]
		for w := range one {
			splits[offset].one[w], splits[offset].binary[w] = one[w], one[w]|zero[w]
		}
	}
	return splits
}

// satisfying returns the lanes of word w in which a constraint holds, given the offsets by variable.
func (l *leaf) satisfying(constraint []int32, offsets linalg.Vector, w int) uint64 {
	var sum [6]uint64 // a binary counter in each lane
	binary := ^uint64(0)
	for _, v := range constraint {
		split := &l.split[v][l.field.Get(offsets, int(v))]
		binary &= split.binary[w]
		carry := split.one[w]
		sum[0], carry = sum[0]^carry, sum[0]&carry
		sum[1], carry = sum[1]^carry, sum[1]&carry
		sum[2], carry = sum[2]^carry, sum[2]&carry
		for place := 3; carry != 0; place++ {
			sum[place], carry = sum[place]^carry, sum[place]&carry
		}
	}
	var allowed uint64
	places := sum[:bits.Len(uint(len(constraint)))]
	for sums := l.in.Rule().Mask(); sums != 0; sums &= sums - 1 {
		equal, target := binary, uint64(bits.TrailingZeros64(sums))
		for place, digits := range places {
			equal &= digits ^ (target>>place&1 - 1)
		}
		allowed |= equal
	}
	return allowed
}

// confirm keeps the lanes that satisfy every constraint, and returns the number of tests that took.
func (l *leaf) confirm(alive *lanes, offsets linalg.Vector) (tests int) {
	for w := range alive {
		for a := 0; alive[w] != 0 && a < l.in.M(); a++ {
			alive[w] &= l.satisfying(l.in.Constraint(a), offsets, w)
			tests++
		}
	}
	return tests
}

// assignment reads one lane.
func (l *leaf) assignment(offsets linalg.Vector, lane int) csp.Assignment {
	x := make(csp.Assignment, len(l.split))
	for v, splits := range l.split {
		x[v] = splits[l.field.Get(offsets, v)].one[lane/64]>>(lane%64)&1 == 1
	}
	return x
}
