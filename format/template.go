package format

import (
	"encoding/binary"
	"slices"
)

// holeRoom is what filling a hole may overwrite.
const holeRoom = numberRoom + wordBytes

// template is the text of one constraint, with holes for numbers.
type template struct {
	start    []byte
	holes    []hole
	numbered bool // some hole has slot 0
}

// hole is a number and the text after it.
type hole struct {
	slot  int32 // as in an encoding; slot 0 is the number of the constraint itself
	after []byte
	word  uint64 // the first bytes of after, which are usually all of it
}

func (t *template) text(text string) {
	if len(t.holes) == 0 {
		t.start = append(t.start, text...)
		return
	}
	last := &t.holes[len(t.holes)-1]
	last.after = append(last.after, text...)
	var word [wordBytes]byte
	copy(word[:], last.after)
	last.word = binary.LittleEndian.Uint64(word[:])
}

// number adds the number in a slot, between two texts.
func (t *template) number(before string, slot int32, after string) {
	t.text(before)
	t.holes = append(t.holes, hole{slot: slot})
	t.numbered = t.numbered || slot == 0
	t.text(after)
}

// constraints is the section that fills the template once for each constraint.
func (j *job) constraints(t *template) section {
	size := len(t.start)
	for _, h := range t.holes {
		size += digitCount(max(j.variables, j.m)) + len(h.after)
	}
	k, auxiliary, digits := j.rule.K(), j.auxiliary, fourDigits()
	return section{items: j.m, itemBytes: size, print: func(text []byte, from, to int) []byte {
		at := len(text)
		text = slices.Grow(text, (to-from)*size+holeRoom)
		text = text[:cap(text)]
		legs, numerals := j.in.Legs(), make([]numeral, 1+k+auxiliary)
		for a := from; a < to; a++ {
			if t.numbered {
				numerals[0] = digits.numeral(uint32(a + 1))
			}
			for i, v := range legs[a*k : (a+1)*k] {
				if v+1 < 1e8 { // inlined, unlike the general case
					numerals[1+i] = digits.short(uint32(v + 1))
				} else {
					numerals[1+i] = digits.numeral(uint32(v + 1))
				}
			}
			for i := range auxiliary {
				numerals[1+k+i] = digits.numeral(uint32(j.n + a*auxiliary + i + 1))
			}
			at = t.fill(text, at, numerals)
		}
		return text[:at]
	}}
}

// fill writes whole words past the end of each piece, for the next piece to overwrite. It returns the new end.
func (t *template) fill(text []byte, at int, numerals []numeral) int {
	if len(t.start) > 0 {
		at += copy(text[at:], t.start)
	}
	holes := t.holes
	for i := range holes {
		h := &holes[i]
		n, room := numerals[h.slot], (*[holeRoom]byte)(text[at:at+holeRoom])
		n.put((*[numberRoom]byte)(room[:]))
		binary.LittleEndian.PutUint64(room[n.length&(numberRoom-1):], h.word)
		if at += n.length; len(h.after) > wordBytes {
			copy(text[at:], h.after)
		}
		at += len(h.after)
	}
	return at
}
