package lanes

import "github.com/quietplant/quietplant/csp"

func portable() kernels { return kernels{1, scan, branch, gather, pack, 6e-9} }

// scan visits the constraints of k legs each, and sets dead to the lanes in which it meets a broken one. It stores
// their weights, or, if weights is nil, sets the variables that they force. In that case exactly may name the only
// allowed sum, for a shortcut; otherwise it is 0.
func scan(block []uint64, legs, terms []uint32, k, exactly, depth int, counts, weights, dead []uint64) {
	if exactly == 1 || exactly == 2 {
		dead[0] = sweepExactly(block, legs, k, exactly == 1)
		return
	}
	gaps, terms := cut(terms, 2)
	var broken uint64
	for ; len(legs) > 0; legs = legs[k:] {
		tally(counts, block, legs[:k], depth)
		var falls, rises uint64
		for i := 1; i < len(gaps); i += 2 {
			low, high := gaps[i-1], gaps[i]
			broken |= counts[low] &^ counts[high]
			falls |= counts[low-2] &^ counts[high]
			rises |= counts[low] &^ counts[high+2]
		}
		if weights != nil {
			weigh(weights[:weightBits], counts, terms)
			weights = weights[weightBits:]
			continue
		}
		force(block, legs[:k], falls, rises)
	}
	dead[0] = broken
}

// sweepExactly is scan for 1-in-k and 2-in-k, whose counts fit in registers.
func sweepExactly(block []uint64, legs []uint32, k int, one bool) (dead uint64) {
	for ; len(legs) > 0; legs = legs[k:] {
		var low1, low2, low3, high1, high2, high3 uint64
		for _, v := range legs[:k] {
			high, low := block[int(v)+1], block[v]
			low1, low2, low3 = low1|low, low2|low1&low, low3|low2&low
			high1, high2, high3 = high1|high, high2|high1&high, high3|high2&high
		}
		if one {
			low2, low3, high2, high3 = low1, low2, high1, high2
		}
		dead |= low3 | ^high2
		force(block, legs[:k], low2, ^high3)
	}
	return dead
}

// force sets the open variables to 1 in the lanes of rises, and else to 0 in those of falls.
func force(block []uint64, legs []uint32, falls, rises uint64) {
	for _, v := range legs {
		high := block[int(v)+1]
		low := block[v] | high&rises
		block[v], block[int(v)+1] = low, high&^falls|low
	}
}

// cut splits off a list that starts with its number of items.
func cut(lists []uint32, itemSize uint32) (list, rest []uint32) {
	end := 1 + itemSize*lists[0]
	return lists[1:end], lists[end:]
}

// tally counts the low rows and the high rows of a constraint, up to depth, into the rows that [level] names.
// It keeps four levels in registers, and passes what overflows them on to the next four.
func tally(counts, block []uint64, legs []uint32, depth int) {
	waiting := counts[len(counts)-csp.MaxK:][:len(legs)]
	for side := range 2 {
		var a, b, c, d uint64
		for i, v := range legs {
			x := block[int(v)+side]
			waiting[i], a, b, c, d = d&x, a|x, b|a&x, c|b&x, d|c&x
		}
		for done := 4; ; done += 4 {
			out := counts[2*done-4+side:][:7]
			out[0], out[2], out[4], out[6] = a, b, c, d
			if done >= depth {
				break
			}
			a, b, c, d = 0, 0, 0, 0
			for i := done; i < len(waiting); i++ {
				x := waiting[i]
				waiting[i], a, b, c, d = d&x, a|x, b|a&x, c|b&x, d|c&x
			}
		}
	}
}

func weigh(weight, counts []uint64, terms []uint32) {
	for b := range weight {
		var products []uint32
		var bit uint64
		products, terms = cut(terms, 2)
		for i := 1; i < len(products); i += 2 {
			bit ^= counts[products[i-1]] & counts[products[i]]
		}
		weight[b] = bit
	}
}

// branch takes the first open variable of highest score in each lane, and sets it to 0 in block and to 1 in a copy,
// other. It sets open to the lanes that had such a variable. For each variable, around has the bits of its bias and
// the list of its constraints' weights.
func branch(block, other, weights []uint64, around []uint32, open []uint64) {
	var best, score [scoreBits]uint64
	var seen, taken uint64
	for v := 0; v < len(block); v += 2 {
		around = add(&score, weights, around)
		level := block[v+1] &^ block[v] // the lanes where v has not fallen behind
		ahead := level &^ seen
		seen |= level
		for b := scoreBits - 1; b >= 0; b-- {
			mine, theirs := score[b]&level, best[b]&^ahead
			ahead, level, best[b] = ahead|mine&^theirs, level&^(theirs&^mine), mine|theirs
		}
		other[v] = ahead
	}
	open[0] = seen
	for v := len(block) - 2; v >= 0; v -= 2 {
		chosen := other[v] &^ taken
		taken |= chosen
		other[v], other[v+1] = block[v]|chosen, block[v+1]
		block[v+1] ^= chosen
	}
}

// add sums the score of the first variable of around, and returns the rest. The highest bit, once set, stays set.
func add(score *[scoreBits]uint64, weights []uint64, around []uint32) []uint32 {
	for b, bit := range around[:scoreBits] {
		score[b] = uint64(int32(bit))
	}
	constraints, rest := cut(around[scoreBits:], 1)
	for _, a := range constraints {
		var carry uint64
		for b, x := range weights[a:][:weightBits] {
			score[b], carry = score[b]^x^carry, score[b]&x|(score[b]^x)&carry
		}
		for b := weightBits; b < scoreBits-1; b++ {
			score[b], carry = score[b]^carry, score[b]&carry
		}
		score[scoreBits-1] |= carry
	}
	return rest
}

// gather makes slab i the word i of every row.
func gather(block []uint64, slabs [][]uint64) { copy(block, slabs[0]) }

// pack appends the kept lanes of one word of each row to a slab whose other lanes than the used ones are zero.
// What does not fit overwrites spill, which is nil when all does.
func pack(slab, spill, column []uint64, words int, keep uint64, used int) {
	// A lane moves down by the number of dropped lanes below it, one binary digit of that number at a time.
	var moves [6]uint64
	kept, dropped := keep, ^keep<<1
	for i := range moves {
		odd := dropped
		for shift := 1; shift < 64; shift *= 2 {
			odd ^= odd << shift
		}
		moves[i] = odd & kept
		kept, dropped = kept^moves[i]|moves[i]>>(1<<i), dropped&^odd
	}
	for row := range slab {
		x := column[row*words] & keep
		x = x&^moves[0] | x&moves[0]>>1
		x = x&^moves[1] | x&moves[1]>>2
		x = x&^moves[2] | x&moves[2]>>4
		x = x&^moves[3] | x&moves[3]>>8
		x = x&^moves[4] | x&moves[4]>>16
		x = x&^moves[5] | x&moves[5]>>32
		slab[row] |= x << (used & 63)
		if spill != nil {
			spill[row] = x >> (-used & 63)
		}
	}
}
