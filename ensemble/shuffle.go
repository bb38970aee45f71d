package ensemble

import (
	"math/bits"
	"slices"
)

// eachByte passes a stream's first n bytes to use, in pieces that stay in the cache.
func eachByte(rng *source, n int, use func(at int, piece []byte)) {
	buffer := make([]byte, min(n, 4096))
	for at := 0; at < n; at += len(buffer) {
		piece := buffer[:min(len(buffer), n-at)]
		_, _ = rng.Read(piece) // it never fails
		use(at, piece)
	}
}

// shuffle fills out with a uniform permutation of in. Each value goes to a random bucket that fits the cache, and then
// each bucket is shuffled (Rao and Sandelius).
func (w *work) shuffle(out, in []int32, side int) {
	buckets := 1 << min(8, bits.Len(uint(len(in)>>14)))
	mask := byte(buckets - 1)
	cursors := make([][256]int32, chunks(len(in)))
	w.eachChunk(len(in), func(chunk, from, to int) {
		counts := &cursors[chunk]
		eachByte(newSource(w.seed, "buckets", side, chunk), to-from, func(_ int, piece []byte) {
			for _, b := range piece {
				counts[b&mask]++
			}
		})
	})
	ends := make([]int32, buckets+1)
	for b := range buckets {
		at := ends[b]
		for chunk := range cursors {
			cursors[chunk][b], at = at, at+cursors[chunk][b]
		}
		ends[b+1] = at
	}
	w.eachChunk(len(in), func(chunk, from, to int) {
		eachByte(newSource(w.seed, "buckets", side, chunk), to-from, func(at int, piece []byte) {
			scatter(out, in[from+at:], piece, mask, &cursors[chunk])
		})
	})
	w.each(buckets, func(b int) { newSource(w.seed, "shuffle", side, b).shuffle(out[ends[b]:ends[b+1]]) })
}

func scatter(out, in []int32, buckets []byte, mask byte, cursors *[256]int32) {
	in = in[:len(buckets)]
	for i, b := range buckets {
		at := cursors[b&mask]
		out[at], cursors[b&mask] = in[i], at+1
	}
}

// arrange returns n labels in uniform order, counts[i] of them equal to i. It draws them independently in about the
// right shares, and then relabels the surplus at random places. No place is special, so no order is favoured.
func (w *work) arrange(counts []int, n int, purpose string) []uint16 {
	labels := allocate[uint16](n)
	commonest := slices.Index(counts, slices.Max(counts))
	table := make([]uint16, 0, 256)
	for label, count := range counts {
		for range count * 256 / n {
			table = append(table, uint16(label))
		}
	}
	for len(table) < 256 {
		table = append(table, uint16(commonest))
	}
	drawn := make([][256]int32, chunks(n))
	w.eachChunk(n, func(chunk, from, to int) {
		eachByte(newSource(w.seed, purpose, chunk), to-from, func(at int, piece []byte) {
			translate(labels[from+at:], piece, (*[256]uint16)(table), &drawn[chunk])
		})
	})
	missing := slices.Clone(counts)
	for chunk := range drawn {
		for b, count := range &drawn[chunk] {
			missing[table[b]] -= int(count)
		}
	}
	for label := range missing {
		for missing[label] > 0 && w.ctx.Err() == nil {
			if place := &labels[w.rng.below(n)]; missing[*place] < 0 {
				missing[*place]++
				missing[label]--
				*place = uint16(label)
			}
		}
	}
	return labels
}

func translate(labels []uint16, bytes []byte, table *[256]uint16, seen *[256]int32) {
	labels = labels[:len(bytes)]
	for i, b := range bytes {
		labels[i] = table[b]
		seen[b]++
	}
}
