package format

import (
	"cmp"
	"context"
	"io"
	"iter"
	"runtime"
	"sync"
)

const (
	blockBytes = 256 << 10 // stays in a core's cache between printing and writing
	maxWorkers = 16        // more print faster than one file takes it
)

// section is a run of items of text, any range of which can be printed by itself.
type section struct {
	items     int
	itemBytes int // about the most that an item takes
	print     func(text []byte, from, to int) []byte
	// separated says that each entry starts with a one-byte separator, which the very first must lose.
	separated bool
}

func (s section) list() section {
	s.separated = true
	return s
}

func fixed(content string) section {
	return section{items: 1, itemBytes: len(content), print: func(text []byte, _, _ int) []byte {
		return append(text, content...)
	}}
}

// numbered prints the numbers from 1 to count, each between two texts.
func numbered(count int, before, after string) section {
	size, digits := len(before)+digitCount(count)+len(after), fourDigits()
	return section{items: count, itemBytes: size, print: func(text []byte, from, to int) []byte {
		for v := from; v < to; v++ {
			text = append(digits.append(append(text, before...), v+1), after...)
		}
		return text
	}}
}

// document is a whole file.
type document []section

func (d document) bytes() int {
	total := 0
	for _, s := range d {
		total += s.items * s.itemBytes
	}
	return total
}

type block struct {
	*section
	from, to int
}

// blocks yields the blocks whose number is first modulo stride.
func (d document) blocks(first, stride int) iter.Seq[block] {
	return func(yield func(block) bool) {
		number := 0
		for i, s := range d {
			step := max(1, blockBytes/max(1, s.itemBytes))
			for from := 0; from < s.items; from += step {
				if number%stride == first && !yield(block{&d[i], from, min(from+step, s.items)}) {
					return
				}
				number++
			}
		}
	}
}

// stream prints blocks on several threads and writes them in order. Worker i takes every block whose number is
// i modulo the number of workers, and writes it itself, from its own cache, when the turn comes round to it.
func (d document) stream(ctx context.Context, w io.Writer, options Options) error {
	out, workers := &sink{w: w, total: d.bytes(), progress: options.Progress}, options.Threads
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	workers = min(workers, maxWorkers, 1+out.total/blockBytes)
	turns := make([]chan struct{}, workers)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	work, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			var text []byte
			for b := range d.blocks(worker, workers) {
				text = b.print(text[:0], b.from, b.to)
				select {
				case <-turns[worker]:
				case <-work.Done():
				}
				if work.Err() != nil {
					return
				}
				if err := out.write(b, text); err != nil {
					fail(err)
				}
				turns[(worker+1)%workers] <- struct{}{}
			}
		})
	}
	group.Wait()
	return cmp.Or(ctx.Err(), context.Cause(work))
}

// sink takes the blocks in order.
type sink struct {
	w           io.Writer
	progress    func(float64)
	done, total int
	last        *section // of the last text that was not empty
}

func (s *sink) write(b block, text []byte) error {
	if len(text) > 0 && s.last != b.section {
		if s.last = b.section; b.separated {
			text = text[1:]
		}
	}
	_, err := s.w.Write(text)
	if s.done += (b.to - b.from) * b.itemBytes; s.progress != nil {
		s.progress(float64(s.done) / float64(s.total))
	}
	return err
}
