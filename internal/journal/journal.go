// Package journal runs trials in parallel and records them, so that work resumes after any interruption.
// Call [Pin] to fix the parameters of a job, [Open] and [Journal.Run] for its trials, and [Read] for the results.
// Run may be called many times, with trials chosen from the results so far.
//
// A journal is a folder of text files with a checksum on each line. Every Open appends to a new file of its own, so
// no writer can damage another's records, even without locks, and a torn line is only ever a file's last.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// holdTime is the finished work that a killed process can lose. A write for each short trial would slow it.
	holdTime = 50 * time.Millisecond
	// syncInterval is the least time between two waits for the disk.
	syncInterval = 5 * time.Second
)

// ErrBusy means that another process has the journal open under the same name.
var ErrBusy = errors.New("another process is running these trials")

// Journal is one process's right to add records to a folder.
type Journal struct {
	dir, name string
	lock      *flock.Flock

	mu       sync.Mutex
	contents *Contents
	held     []byte
	failure  error // a failed write may have torn a line, so none may follow it

	writing sync.Mutex // apart from mu, so that a slow disk holds up no trial
	file    *os.File   // nil until the first record
	synced  time.Time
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

// Add appends a record at once. It is safe for concurrent use.
func (j *Journal) Add(r Record) error { return cmp.Or(j.hold(r), j.flush()) }

// hold keeps a record for the next write, which comes within holdTime. It reports an earlier write's failure.
func (j *Journal) hold(r Record) error {
	line, err := r.appendLine(make([]byte, 0, 256))
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.held) == 0 {
		time.AfterFunc(holdTime, func() { _ = j.flush() }) // the failure is kept
	}
	j.held = append(j.held, line...)
	j.contents.add(r.Key)
	return j.failure
}

func (j *Journal) flush() error {
	j.writing.Lock()
	defer j.writing.Unlock()
	j.mu.Lock()
	lines, err := j.held, j.failure
	j.held = nil
	j.mu.Unlock()
	if err != nil || len(lines) == 0 {
		return err
	}
	err = j.write(lines)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.failure = err
	return err
}

func (j *Journal) write(lines []byte) error {
	if j.file == nil {
		if err := j.create(); err != nil {
			return err
		}
		lines, j.synced = append([]byte(header+"\n"), lines...), time.Now()
	}
	if _, err := j.file.Write(lines); err != nil || time.Since(j.synced) < syncInterval {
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
