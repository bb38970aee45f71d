package linalg

import "github.com/quietplant/quietplant/internal/kernel"

// A block is two cache lines, so that a multiplier's tables take 256 KiB and stay in the second-level cache.
const (
	blockWords = 16
	blockBytes = 8 * blockWords
)

// block is a short piece of a matrix row.
type block [blockWords]uint64

// zero is never written.
var zero block

// blockLanes is the number of digits in a block.
func (f Field) blockLanes() int { return blockWords * f.Lanes() }

func (f Field) negateBlock(b *block) {
	if f.prime == 2 {
		return
	}
	for w, word := range b {
		b[w] = f.negate(word)
	}
}

// multiplier adds combinations of up to Lanes blocks to many others, by the method of four Russians: a word of
// coefficients is cut in eight, and each part looks its combination up.
type multiplier struct {
	tables [8][256]block // first, so that it is aligned
	field  Field
	kind   kernel.Kind
}

func newMultiplier(f Field) *multiplier { return &multiplier{field: f, kind: kernel.Best()} }

// load tabulates the combinations of the terms, one a lane. Lanes past their end count as zero.
func (m *multiplier) load(terms []block) {
	f, perTable := m.field, m.field.Lanes()/8
	for t := range m.tables {
		table := &m.tables[t]
		filled := make([]byte, 1, 256)
		for j := range perTable {
			term, earlier, previous := &zero, filled, byte(0)
			if lane := t*perTable + j; lane < len(terms) {
				term = &terms[lane]
			}
			for digit := 1; digit < f.prime; digit++ {
				code := byte(f.Indices(f.unit(j, digit)))
				for _, index := range earlier {
					f.Add(table[index|code][:], table[index|previous][:], term[:])
					filled = append(filled, index|code)
				}
				previous = code
			}
		}
	}
}

// addPortable adds to each row the combination that its word of [Field.Indices] names.
func (m *multiplier) addPortable(rows []block, indices []uint64) {
	t := &m.tables
	for i, x := range indices {
		row := &rows[i]
		for half := 0; half < 8; half, x = half+4, x>>32 {
			a, b, c, d := &t[half][byte(x)], &t[half+1][byte(x>>8)], &t[half+2][byte(x>>16)], &t[half+3][byte(x>>24)]
			m.field.addFour(row, a, b, c, d)
		}
	}
}

func (f Field) addFour(row, a, b, c, d *block) {
	switch p := uint64(f.prime); p {
	case 2:
		for w := range row {
			row[w] ^= a[w] ^ b[w] ^ c[w] ^ d[w]
		}
	case 3:
		for w := range row {
			row[w] = addTrits(row[w], addTrits(addTrits(a[w], b[w]), addTrits(c[w], d[w])))
		}
	default:
		for w := range row {
			row[w] = reduceBytes(row[w]+reduceBytes(reduceBytes(a[w]+b[w]+c[w]+d[w], 2*p), p), p)
		}
	}
}
