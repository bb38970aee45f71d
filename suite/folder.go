package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/quietplant/quietplant/internal/journal"
)

const planFormat = 1

// plan is the file that defines a suite's folder. It holds no seed.
type plan struct {
	Version int `json:"version"`
	Spec
	Rungs int `json:"rungs"` // the count of a ladder, on which its targets depend
}

func (m *maker) journalDir() string { return filepath.Join(m.dir, "journal") }

// open claims the folder only once the solver has answered, so that a mistyped command can simply be corrected.
func (m *maker) open(ctx context.Context) (*journal.Journal, error) {
	path := filepath.Join(m.journalDir(), "suite.json")
	var first *journal.Record
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := m.checkUnused(); err != nil {
			return nil, err
		}
		if first, err = m.firstProbe(ctx); err != nil {
			return nil, err
		}
	}
	// The journal quotes what a solver printed, so it is private.
	if err := cmp.Or(m.folder.Make(), os.MkdirAll(m.journalDir(), 0o700)); err != nil {
		return nil, err
	}
	if err := m.pin(path); err != nil {
		return nil, err
	}
	var damage error
	book, err := journal.Open(m.journalDir(), "suite", func(r journal.Record) { damage = cmp.Or(damage, m.take(r)) })
	if err != nil {
		return nil, err
	}
	if first != nil && !book.Has(first.Key) {
		damage = cmp.Or(damage, book.Add(*first), m.take(*first))
	}
	if err := cmp.Or(damage, m.findKeys()); err != nil {
		return nil, errors.Join(err, book.Close())
	}
	return book, nil
}

// checkUnused refuses a folder whose files a new suite would overwrite or mix with its own.
func (m *maker) checkUnused() error {
	for _, name := range []string{manifestFile, descriptionFile} {
		if _, err := os.Lstat(filepath.Join(m.dir, name)); err == nil {
			return fmt.Errorf("%s already has a %s; choose another folder", m.dir, name)
		}
	}
	for _, dir := range []string{m.folder.Instances(), m.folder.Keys(), m.journalDir()} {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if name := entry.Name(); name != failuresFolder && name[0] != '.' {
				return fmt.Errorf("%s already holds %s; choose another folder", dir, name)
			}
		}
	}
	return nil
}

func (m *maker) pin(path string) error {
	wanted := plan{Version: planFormat, Spec: m.Spec}
	if m.Target.ladder() {
		wanted.Rungs = m.Count
	}
	stored, err := journal.Pin(path, wanted)
	if err != nil {
		return err
	}
	if stored.Version > planFormat {
		return fmt.Errorf("%s: version %d needs a newer quietplant", path, stored.Version)
	}
	if err := journal.Mismatch(stored, wanted); err != nil {
		return fmt.Errorf("%s: %w: %w", m.dir, ErrOtherSuite, err)
	}
	return nil
}
