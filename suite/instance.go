package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/quietplant/quietplant/certify"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/exact"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/calibrate"
	"github.com/quietplant/quietplant/internal/journal"
	"github.com/quietplant/quietplant/internal/random"
)

func (m *maker) makeInstances(ctx context.Context, book *journal.Journal) error {
	for i, entry := range m.entries {
		if _, err := os.Stat(filepath.Join(m.folder.Instances(), entry.File)); err != nil {
			if err := m.restore(ctx, i, err); err != nil {
				return err
			}
		}
	}
	keys := func(yield func(journal.Key) bool) {
		for i := range m.Count {
			if !yield(journal.Key{Point: instancePoint, Trial: i}) {
				return
			}
		}
	}
	return book.Run(ctx, keys, m.Jobs, m.makeInstance, func(r journal.Record) {
		_ = m.take(r) // it was encoded just now
		if m.Finished != nil {
			m.Finished(m.entries[r.Trial], len(m.entries), m.Count)
		}
	})
}

// restore writes a finished instance again from its key.
func (m *maker) restore(ctx context.Context, i int, missing error) error {
	if m.keys[i] == "" {
		return fmt.Errorf("instance %d and its key are gone: %w", i+1, missing)
	}
	in, key, err := m.draw(ctx, i)
	if err == nil {
		_, err = m.publish(ctx, i, in, key)
	}
	return err
}

func (m *maker) makeInstance(ctx context.Context, trial journal.Key) (journal.Result, error) {
	i := trial.Trial
	in, key, err := m.draw(ctx, i)
	if err != nil {
		return journal.Result{}, err
	}
	entry, err := m.publish(ctx, i, in, key)
	if err != nil {
		return journal.Result{}, err
	}
	if dimension, computed := exact.FreeDimension(ctx, in); computed {
		entry.FreeDimension = &dimension
	}
	limit := m.limit(m.target(i))
	run, err := m.try(ctx, in, key.Solution, limit)
	if err == nil && run.Outcome.Failure() {
		err = run.KeepOutput(m.failure(entry.File))
	}
	if err != nil {
		return journal.Result{}, err
	}
	if m.N == 0 {
		entry.Target = m.target(i)
	}
	entry.Timing = newTiming(run.Outcome, run.Seconds, run.Reason)
	result := measured(in.N(), run, limit)
	note, err := json.Marshal(instanceNote{entry, run.Reason})
	result.Note = string(note)
	return result, err
}

// instanceNote is the note of an instance's record.
type instanceNote struct {
	Entry  Entry  `json:"entry"`
	Reason string `json:"reason"`
}

func entryOf(r journal.Record) (Entry, error) {
	var note instanceNote
	err := json.Unmarshal([]byte(r.Note), &note)
	note.Entry.Timing = newTiming(attempt.Outcome(r.Outcome), r.Values["seconds"], note.Reason)
	return note.Entry, err
}

func (m *maker) size(i int) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.N > 0 {
		return m.N
	}
	return m.search.Size(calibrate.Steer(m.target(i), m.surplus))
}

// draw goes back to an instance that was written before an interruption. Drawing another would favour quick ones.
func (m *maker) draw(ctx context.Context, i int) (*csp.Instance, *ensemble.Key, error) {
	if path := m.keys[i]; path != "" {
		return redraw(ctx, path, m.Threads)
	}
	spec := m.ensemble(m.size(i))
	seed := random.Derive(m.Seed, instancePoint, i, spec.N)
	budget := cmp.Or(m.CertifyTimeout, max(duration(5*m.target(i)), time.Minute))
	result, err := certify.Generate(ctx, spec, seed, certify.Options{Threads: m.Threads, Budget: budget})
	switch {
	case errors.Is(err, certify.ErrHopeless) || errors.Is(err, certify.ErrOutOfTries):
		return ensemble.Generate(ctx, spec, seed, m.Threads)
	case errors.Is(err, certify.ErrOutOfBudget):
		err = nil
	}
	return result.Instance, result.Key, err
}

func redraw(ctx context.Context, keyPath string, threads int) (*csp.Instance, *ensemble.Key, error) {
	key, err := ensemble.ReadKey(keyPath)
	if err != nil {
		return nil, nil, err
	}
	if key.Generator != ensemble.Generator {
		return nil, nil, fmt.Errorf("%s is from generator %d, and this release has %d",
			keyPath, key.Generator, ensemble.Generator)
	}
	in, _, err := ensemble.Generate(ctx, key.Spec, key.Seed, threads)
	return in, key, err
}

var keyName = regexp.MustCompile(`-n\d+-(\d{4})\.key$`)

func (m *maker) findKeys() error {
	entries, err := os.ReadDir(m.folder.Keys())
	m.keys = map[int]string{}
	for _, entry := range entries {
		if match := keyName.FindStringSubmatch(entry.Name()); match != nil {
			number, _ := strconv.Atoi(match[1])
			m.keys[number-1] = filepath.Join(m.folder.Keys(), entry.Name())
		}
	}
	return err
}

// publish writes the instance with its key, unless it is there, and describes it. Its name holds public facts only.
func (m *maker) publish(ctx context.Context, i int, in *csp.Instance, key *ensemble.Key) (entry Entry, err error) {
	entry = Entry{N: in.N(), M: in.M(), Variables: m.Format.Variables(in), Certified: key.Unique == ensemble.Certified}
	if m.Format == format.CNF {
		if entry.GBDHash, entry.Clauses, err = gbdHash(ctx, in); err != nil {
			return entry, err
		}
	}
	stem, extension := fmt.Sprintf("%v-n%d-%04d", m.Rule, in.N(), i+1), m.Format.Extension()
	if m.Competition {
		stem, extension = entry.GBDHash+"-"+stem, extension+".xz"
	}
	place := m.folder.Place(stem, extension)
	if _, err = os.Stat(place.Instance); errors.Is(err, fs.ErrNotExist) || m.keys[i] == "" {
		options := m.formatOptions()
		options.Threads, options.Force = m.Threads, m.keys[i] != "" // a key that was left alone is written again
		err = place.Write(ctx, in, key, m.Format, options)
	}
	if err != nil {
		return entry, err
	}
	entry.File = filepath.Base(place.Instance)
	entry.SHA256, entry.Bytes, err = fileHash(place.Instance)
	return entry, err
}
