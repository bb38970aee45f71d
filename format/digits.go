package format

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"sync"
)

// Numbers are printed and parsed eight digits at a time, one in each byte of a word, first digit lowest.
const (
	wordBytes  = 8
	zeroDigits = 0x3030303030303030
	// numberRoom is what printing a numeral may overwrite, whatever its length.
	numberRoom = 2 * wordBytes
)

// digitTable holds the four digits of each number below 10^4.
type digitTable [10000]uint32

var fourDigits = sync.OnceValue(func() *digitTable {
	var table digitTable
	for high := range uint32(100) {
		for low := range uint32(100) {
			table[100*high+low] = high/10 | high%10<<8 | low/10<<16 | low%10<<24
		}
	}
	return &table
})

// spread gives the eight digits of v < 10^8.
func (t *digitTable) spread(v uint32) uint64 { return uint64(t[v/10000]) | uint64(t[v%10000])<<32 }

// gather is the inverse of spread. It adds up neighbours by multiplying, in pairs, fours and eights.
func gather(digits uint64) uint32 {
	quarters := digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	halves := quarters * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return uint32(halves * (10000<<32 + 1) >> 32)
}

// numeral is the text of a number, in two words.
type numeral struct {
	first, second uint64
	length        int
}

// short gives the numeral of v < 10^8.
func (t *digitTable) short(v uint32) numeral {
	digits := t.spread(v)
	leading := bits.TrailingZeros64(digits|1<<56) & 56
	return numeral{first: (digits | zeroDigits) >> leading, length: wordBytes - leading>>3}
}

func (t *digitTable) numeral(v uint32) numeral {
	if v < 1e8 {
		return t.short(v)
	}
	high, low := t.short(v/1e8), t.spread(v%1e8)|zeroDigits
	return numeral{high.first | low<<(8*high.length), low >> (64 - 8*high.length), high.length + wordBytes}
}

func (n numeral) put(room *[numberRoom]byte) {
	binary.LittleEndian.PutUint64(room[:], n.first)
	binary.LittleEndian.PutUint64(room[wordBytes:], n.second)
}

func (n numeral) appendTo(text []byte) []byte {
	at := len(text)
	text = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(text, n.first), n.second)
	return text[:at+n.length]
}

// append is [strconv.AppendInt], faster.
func (t *digitTable) append(text []byte, v int) []byte {
	if v < 0 {
		text, v = append(text, '-'), -v
	}
	switch {
	case v < 10:
		return append(text, '0'+byte(v))
	case v < 1e8:
		return t.short(uint32(v)).appendTo(text)
	case v <= maxVariables:
		return t.numeral(uint32(v)).appendTo(text)
	}
	return strconv.AppendInt(text, int64(v), 10)
}

func digitCount(v int) int { return len(strconv.Itoa(v)) }
