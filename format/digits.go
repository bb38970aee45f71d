package format

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
)

// Numbers are printed and parsed eight digits at a time, one in each byte of a word, first digit lowest.
const (
	wordBytes  = 8
	zeroDigits = 0x3030303030303030
	// numberRoom is what putNumber may overwrite, whatever the length of the number.
	numberRoom = 2 * wordBytes
)

// spread gives the eight digits of v < 10^8. It divides by multiplying, in halves and then in quarters of the word.
func spread(v uint32) uint64 {
	halves := uint64(v/10000) | uint64(v%10000)<<32
	hundreds := halves * 10486 >> 20 & 0x0000007f0000007f
	quarters := hundreds | (halves-100*hundreds)<<16
	tens := quarters * 103 >> 10 & 0x000f000f000f000f
	return tens | (quarters-10*tens)<<8
}

// gather is the inverse of spread.
func gather(digits uint64) uint32 {
	quarters := digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	halves := quarters * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return uint32(halves * (10000<<32 + 1) >> 32)
}

// putNumber prints v and returns its length.
func putNumber(room *[numberRoom]byte, v uint32) int {
	if v >= 1e8 {
		high, length := v/1e8, 1
		if room[0] = '0' + byte(high); high >= 10 {
			room[0], room[1], length = '0'+byte(high/10), '0'+byte(high%10), 2
		}
		binary.LittleEndian.PutUint64(room[length:], spread(v%1e8)|zeroDigits)
		return length + wordBytes
	}
	digits := spread(v)
	leading := bits.TrailingZeros64(digits|1<<56) & 56
	binary.LittleEndian.PutUint64(room[:], (digits|zeroDigits)>>leading)
	return wordBytes - leading>>3
}

// appendNumber is [strconv.AppendInt], faster.
func appendNumber(text []byte, v int) []byte {
	if v < 0 {
		text, v = append(text, '-'), -v
	}
	if v > maxVariables {
		return strconv.AppendInt(text, int64(v), 10)
	}
	at := len(text)
	text = slices.Grow(text, numberRoom)
	return text[:at+putNumber((*[numberRoom]byte)(text[at:at+numberRoom]), uint32(v))]
}

func digitCount(v int) int { return len(strconv.Itoa(v)) }
