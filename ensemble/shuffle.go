package ensemble

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/quietplant/quietplant/internal/hugepage"
)

// scratch is the room for one job, small enough to stay in the cache.
type scratch struct {
	bytes  [chunkSize]byte
	values [chunkSize]int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// withBytes lends a scratch that starts with the first n bytes of a stream.
func withBytes(rng *source, n int, use func(*scratch)) {
	s := scratches.Get().(*scratch)
	_, _ = rng.Read(s.bytes[:n]) // it never fails
	use(s)
	scratches.Put(s)
}

// shuffle fills out with a uniform permutation of in, which it spoils. Each value goes to a random bucket that fits
// the cache, and then each bucket is shuffled (Rao and Sandelius). Every chunk is first sorted by bucket in its own
// place, so that main memory is only ever read and written in runs.
func (w *work) shuffle(out, in []int32, side int) {
	buckets := 1 << min(8, bits.Len(uint(len(in)>>14)))
	runs := make([][257]int32, chunks(len(in))) // where each bucket starts in each chunk
	w.eachChunk(len(in), func(chunk, from, to int) {
		withBytes(newSource(w.seed, "buckets", side, chunk), to-from, func(s *scratch) {
			s.partition(in[from:to], byte(buckets-1), &runs[chunk])
		})
	})
	w.each(buckets, func(b int) {
		start := 0
		for chunk := range runs {
			start += int(runs[chunk][b])
		}
		end := start
		for chunk := range runs {
			end += copy(out[end:], in[chunk*chunkSize:][runs[chunk][b]:runs[chunk][b+1]])
		}
		newSource(w.seed, "shuffle", side, b).shuffle(out[start:end])
	})
}

// partition sorts values by their masked random bytes, and notes where the run of each starts.
func (s *scratch) partition(values []int32, mask byte, starts *[257]int32) {
	var cursors [256]int32
	bytes := s.bytes[:len(values)]
	for _, b := range bytes {
		cursors[b&mask]++
	}
	for b, count := range &cursors {
		cursors[b], starts[b+1] = starts[b], starts[b]+count
	}
	for i, b := range bytes {
		at := cursors[b&mask]
		s.values[at&(chunkSize-1)], cursors[b&mask] = values[i], at+1
	}
	copy(values, s.values[:])
}

// arrange returns n labels in uniform order, counts[i] of them equal to i. It draws them independently in about the
// right shares, and then relabels the surplus at random places. No place is special, so no order is favoured.
func (w *work) arrange(counts []int, n int, purpose string) []uint16 {
	labels := hugepage.Make[uint16](n)
	commonest := slices.Index(counts, slices.Max(counts))
	if counts[commonest] == n {
		w.eachChunk(n, func(_, from, to int) { fill(labels[from:to], uint16(commonest)) })
		return labels
	}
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
		withBytes(newSource(w.seed, purpose, chunk), to-from, func(s *scratch) {
			translate(labels[from:], s.bytes[:to-from], (*[256]uint16)(table), &drawn[chunk])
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

// translate is not inlined, as its loop would then lose its registers.
//
//go:noinline
func translate(labels []uint16, bytes []byte, table *[256]uint16, seen *[256]int32) {
	labels = labels[:len(bytes)]
	for i, b := range bytes {
		labels[i] = table[b]
		seen[b]++
	}
}

// fill doubles the filled part, as copying is vectorised and a loop is not.
func fill(labels []uint16, label uint16) {
	labels[0] = label
	for done := 1; done < len(labels); done *= 2 {
		copy(labels[done:], labels[:done])
	}
}
