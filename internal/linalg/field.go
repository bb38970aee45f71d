package linalg

import "math/bits"

// MaxPrime is the largest prime that has a [Field].
const MaxPrime = 31

const everyByte = 0x0101010101010101

// Field is arithmetic modulo a prime on words of packed digits. A word holds 64 bits modulo 2; 32 digits modulo 3,
// with the ones marked in its low half and the twos in its high half; and otherwise 8 bytes.
type Field struct {
	prime int
	shift uint // a word holds 1<<shift digits
}

// Vector is a row of digits, packed by a [Field].
type Vector []uint64

// NewField returns GF(prime). The caller gives a prime up to [MaxPrime].
func NewField(prime int) Field {
	switch prime {
	case 2:
		return Field{2, 6}
	case 3:
		return Field{3, 5}
	}
	return Field{prime, 3}
}

// Prime is the number of the field's elements.
func (f Field) Prime() int { return f.prime }

// Lanes is the number of digits in a word.
func (f Field) Lanes() int { return 1 << f.shift }

// NewVector returns n zeros.
func (f Field) NewVector(n int) Vector { return make(Vector, (n+f.Lanes()-1)>>f.shift) }

// Get returns digit i.
func (f Field) Get(x Vector, i int) int { return f.digit(x[i>>(f.shift&63)], i&(f.Lanes()-1)) }

// Put sets digit i, which must have been zero.
func (f Field) Put(x Vector, i, digit int) { x[i>>f.shift] |= f.unit(i&(f.Lanes()-1), digit) }

// Add sets sum to x + y. It may be either of them.
func (f Field) Add(sum, x, y Vector) {
	x, y = x[:len(sum)], y[:len(sum)]
	switch f.prime {
	case 2:
		for i := range sum {
			sum[i] = x[i] ^ y[i]
		}
	case 3:
		for i := range sum {
			sum[i] = addTrits(x[i], y[i])
		}
	default:
		for i := range sum {
			sum[i] = reduceBytes(x[i]+y[i], uint64(f.prime))
		}
	}
}

// Cancel subtracts from x the multiple of pivot that clears digit i, where pivot has a one.
func (f Field) Cancel(x, pivot Vector, i int) {
	if digit := f.Get(x, i); digit != 0 {
		for w := range x {
			x[w] = f.add(x[w], f.scale(pivot[w], f.prime-digit))
		}
	}
}

// Normalize scales x so that digit i, which must not be zero, becomes one.
func (f Field) Normalize(x Vector, i int) {
	digit, inverse := f.Get(x, i), 1
	for digit*inverse%f.prime != 1 {
		inverse++
	}
	for w := range x {
		x[w] = f.scale(x[w], inverse)
	}
}

// Indices turns a word into eight table indices: byte i stands for the digits in the i-th eighth of the lanes.
func (f Field) Indices(word uint64) uint64 {
	if f.prime != 3 {
		return word
	}
	return spreadNibbles(word&(1<<32-1)) | spreadNibbles(word>>32)<<4
}

func spreadNibbles(x uint64) uint64 {
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	return (x | x<<4) & 0x0f0f0f0f0f0f0f0f
}

func (f Field) digit(word uint64, lane int) int {
	switch f.prime {
	case 2:
		return int(word >> (lane & 63) & 1)
	case 3:
		word >>= lane & 31
		return int(word&1 | word>>31&2)
	}
	return int(word >> (8 * lane & 63) & 0xff)
}

// unit is the word with one digit set.
func (f Field) unit(lane, digit int) uint64 {
	switch f.prime {
	case 2:
		return uint64(digit) << lane
	case 3:
		return (uint64(digit)&1 | uint64(digit)&2<<31) << lane
	}
	return uint64(digit) << (8 * lane)
}

// leading is the first lane of a word whose digit is not zero.
func (f Field) leading(word uint64) int {
	if f.prime == 3 {
		return bits.TrailingZeros64(word | word>>32)
	}
	return bits.TrailingZeros64(word) >> (6 - f.shift)
}

func (f Field) add(a, b uint64) uint64 {
	switch f.prime {
	case 2:
		return a ^ b
	case 3:
		return addTrits(a, b)
	}
	return reduceBytes(a+b, uint64(f.prime))
}

func (f Field) negate(word uint64) uint64 {
	switch f.prime {
	case 2:
		return word
	case 3:
		return bits.RotateLeft64(word, 32)
	}
	return reduceBytes(uint64(f.prime)*everyByte-word, uint64(f.prime))
}

// scale multiplies by a factor from 1 to prime-1.
func (f Field) scale(word uint64, factor int) uint64 {
	product := word
	for bit := bits.Len(uint(factor)) - 2; bit >= 0; bit-- {
		if product = f.add(product, product); factor>>bit&1 == 1 {
			product = f.add(product, word)
		}
	}
	return product
}

func addTrits(a, b uint64) uint64 {
	mixed := a | bits.RotateLeft64(b, 32)
	return bits.RotateLeft64((a|b)^mixed, 32) ^ mixed
}

// reduceBytes subtracts the prime from each byte that has reached it.
func reduceBytes(word, prime uint64) uint64 {
	return word - (word+(0x80-prime)*everyByte)>>7&everyByte*prime
}
