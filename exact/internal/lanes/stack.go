package lanes

import (
	"math/bits"
	"slices"
)

// slab is up to 64 waiting nodes: a block with one word to a row, whose first size lanes are used.
type slab struct {
	rows []uint64
	size int
}

// stack holds waiting nodes, the newest last.
type stack []slab

func (s stack) nodes() int {
	nodes := 0
	for _, slab := range s {
		nodes += slab.size
	}
	return nodes
}

// leastSpares is more than a step can need. Reusing slabs keeps the heap from doubling between collections.
const leastSpares = 3 * maxWords

// spare returns the rows for a slab, in any state.
func (w *worker) spare() []uint64 {
	if len(w.free) == 0 {
		return make([]uint64, 2*len(w.names))
	}
	rows := w.free[len(w.free)-1]
	w.free = w.free[:len(w.free)-1]
	return rows
}

// push packs some lanes of a block onto a stack.
func (w *worker) push(s *stack, block []uint64, lanes *mask) {
	for word, keep := range lanes[:w.words] {
		if keep == 0 {
			continue
		}
		if len(*s) == 0 || (*s)[len(*s)-1].size == 64 {
			rows := w.spare()
			clear(rows)
			*s = append(*s, slab{rows: rows})
		}
		top := &(*s)[len(*s)-1]
		rows, used, size := top.rows, top.size, top.size+bits.OnesCount64(keep)
		top.size = min(size, 64)
		var spill []uint64
		if size > 64 {
			spill = w.spare()
			*s = append(*s, slab{spill, size - 64})
		}
		w.pack(rows, spill, block[word:], w.words, keep, used)
	}
}

// pop moves up to count of the newest slabs, and at least one, into the first block, and returns its used lanes.
// It passes over a slab that is still filling, if there are enough others.
func (w *worker) pop(s *stack, count int) (lanes mask) {
	end := len(*s)
	if end > count && (*s)[end-1].size < 64 {
		end--
	}
	start := max(end-count, 0)
	for word := range w.words {
		w.popped[word] = (*s)[start].rows
	}
	for word, slab := range (*s)[start:end] {
		w.popped[word], lanes[word] = slab.rows, 1<<slab.size-1
		if len(w.free) < leastSpares || len(w.free)+len(*s) < w.room {
			w.free = append(w.free, slab.rows)
		}
	}
	w.gather(w.blocks[0], w.popped[:w.words])
	*s = slices.Delete(*s, start, end)
	return lanes
}

// popWithinRoom pops a whole block, but fewer nodes as the stack fills its room, and at last only the newest.
func (w *worker) popWithinRoom(s *stack) mask {
	switch {
	case len(*s) <= w.room*3/4:
		return w.pop(s, w.words)
	case len(*s) <= w.room:
		return w.pop(s, 1)
	}
	top := (*s)[len(*s)-1:]
	*s = (*s)[:len(*s)-1]
	older := w.pop(&top, 1)
	newest := mask{older[0] ^ older[0]>>1}
	older.remove(&newest)
	w.push(s, w.blocks[0], &older)
	return newest
}
