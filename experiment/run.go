package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"

	"github.com/quietplant/quietplant/internal/journal"
)

// ErrBusy means that another process is running the same shard in the same folder.
var ErrBusy = journal.ErrBusy

// Options say how a sweep is run. None of them changes a result.
type Options struct {
	Threads  int                   // how many trials run at once; 0 for all cores
	Shard    Shard                 // the part to run; all of it by default
	Progress func(done, total int) // called at the start and after each of the shard's trials, never concurrently
}

// Run creates or resumes the sweep in dir, runs its trials and summarises them.
func Run(ctx context.Context, dir string, spec Spec, options Options) (*Summary, error) {
	sweep, err := Create(dir, spec)
	if err != nil {
		return nil, err
	}
	if err := sweep.Run(ctx, options); err != nil {
		return nil, err
	}
	return sweep.Summary()
}

// Run performs the trials that have no result yet. Those that an ended context cuts short are left for the next run.
func (s *Sweep) Run(ctx context.Context, options Options) (err error) {
	shard := cmp.Or(options.Shard, Shard{0, 1})
	if err := errors.Join(shard.check(), s.checkGenerator()); err != nil {
		return err
	}
	book, err := journal.Open(journalDir(s.dir), fmt.Sprintf("shard-%d-of-%d", shard.Index, shard.Count), nil)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, book.Close()) }()
	var visit func(journal.Record)
	if options.Progress != nil {
		done, total := 0, 0
		for key := range s.keys(shard) {
			if total++; book.Has(key) {
				done++
			}
		}
		options.Progress(done, total)
		visit = func(journal.Record) {
			done++
			options.Progress(done, total)
		}
	}
	return book.Run(ctx, s.keys(shard), s.threads(options.Threads), s.runTrial, visit)
}

func (s *Sweep) threads(wanted int) int {
	wanted = cmp.Or(max(0, wanted), runtime.GOMAXPROCS(0))
	if r, ok := s.spec.Measure.(rationer); ok {
		largest := slices.MaxFunc(s.points, func(a, b Point) int { return a.N - b.N })
		return r.threads(s.spec, largest.N, wanted)
	}
	return wanted
}

// keys lists a shard's trials with the first of every point first, so that an unfinished sweep covers its grid.
func (s *Sweep) keys(shard Shard) iter.Seq[journal.Key] {
	return func(yield func(journal.Key) bool) {
		for number := range s.spec.Trials {
			for _, c := range s.cells {
				mine := shardOf(c.point, len(s.points), number, shard.Count) == shard.Index
				if mine && !yield(journal.Key{Point: c.name, Trial: number}) {
					return
				}
			}
		}
	}
}

// Unfinished lists the shards, of that many, which still lack a result.
func (s *Sweep) Unfinished(shards int) ([]int, error) {
	if err := (Shard{0, shards}).check(); err != nil {
		return nil, err
	}
	contents, err := journal.Read(journalDir(s.dir), nil)
	if err != nil {
		return nil, err
	}
	lacking := make([]bool, shards)
	for key := range s.keys(Shard{0, 1}) {
		if !contents.Has(key) {
			lacking[shardOf(s.cells[s.cellNamed[key.Point]].point, len(s.points), key.Trial, shards)] = true
		}
	}
	var unfinished []int
	for shard, lacks := range lacking {
		if lacks {
			unfinished = append(unfinished, shard)
		}
	}
	return unfinished, nil
}
