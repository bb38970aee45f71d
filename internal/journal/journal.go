// Package journal runs trials in parallel and records them, so that work resumes after any interruption.
// Call [Pin] to fix the parameters of a job, [Open] and [Journal.Run] for its trials, and [Read] for the results.
// Run may be called many times, with trials chosen from the results so far.
//
// A journal is a folder of text files with a checksum on each line. Every Open appends to a new file of its own, so
// no writer can damage another's records, even without locks, and a torn line is only ever a file's last.
package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// syncInterval bounds what a power cut loses. A killed process loses only the trials that were running.
const syncInterval = 5 * time.Second

// ErrBusy means that another process has the journal open under the same name.
var ErrBusy = errors.New("another process is running these trials")

// Journal is one process's right to add records to a folder.
type Journal struct {
	dir, name string
	lock      *flock.Flock

	mu       sync.Mutex
	contents *Contents
	file     *os.File // nil until the first record
	synced   time.Time
	failure  error // a failed write may have torn a line, so none may follow it
}

// Open creates the folder if need be, and passes the records that it already has to visit, as [Read] does.
// The name tells this writer from others that work on different trials, and starts the names of its files.
func Open(dir, name string, visit func(Record)) (*Journal, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	j := &Journal{dir: dir, name: name, lock: flock.New(filepath.Join(dir, name+".lock"))}
	// The lock only saves double work, so a file system that has no locks is no obstacle.
	if locked, err := j.lock.TryLock(); err == nil && !locked {
		return nil, fmt.Errorf("%s: %w", dir, ErrBusy)
	}
	var err error
	if j.contents, err = Read(dir, visit); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// Has reports whether the trial had a record at Open, or has been given one by this journal since.
func (j *Journal) Has(key Key) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.contents.Has(key)
}

// Add appends a record. It is safe for concurrent use.
func (j *Journal) Add(r Record) error {
	line, err := r.appendLine(make([]byte, 0, 256))
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.failure == nil {
		j.failure = j.write(line)
	}
	if j.failure == nil {
		j.contents.add(r.Key)
	}
	return j.failure
}

func (j *Journal) write(line []byte) error {
	if j.file == nil {
		if err := j.create(); err != nil {
			return err
		}
		line, j.synced = append([]byte(header+"\n"), line...), time.Now()
	}
	if _, err := j.file.Write(line); err != nil || time.Since(j.synced) < syncInterval {
		return err
	}
	j.synced = time.Now()
	return j.file.Sync()
}

func (j *Journal) create() (err error) {
	for run := 1; ; run++ {
		path := filepath.Join(j.dir, fmt.Sprintf("%s.%04d%s", j.name, run, extension))
		j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

// Close flushes the records to the disk and releases the name.
func (j *Journal) Close() (err error) {
	if j.file != nil {
		err = errors.Join(j.file.Sync(), j.file.Close())
	}
	return errors.Join(err, j.lock.Close())
}
