package store

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// lockPath is named after the file that any two rivals have in common.
func (p Place) lockPath(target string) string {
	if p.inFolder {
		target = p.Key
	}
	folder, name := filepath.Split(target)
	return fmt.Sprintf("%s.quietplant-%08x.lock", folder, crc32.ChecksumIEEE([]byte(strings.ToLower(name))))
}

// lock keeps other runs out while a pair of files gets its names. The system releases it if the process dies.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		held := flock.New(path)
		_, err := held.TryLockContext(ctx, time.Millisecond)
		switch {
		case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK):
			// Some cluster file systems have no locks. Exclusive creation still guards the runs without --force.
			return func() { _ = os.Remove(path) }, nil
		case err != nil:
			return nil, fmt.Errorf("cannot lock the output: %w", err)
		}
		// The last holder removes the file, and a lock on a removed file keeps nobody out.
		locked, err := held.Stat()
		if named, _ := os.Stat(path); os.SameFile(locked, named) {
			return func() { release(held) }, nil
		}
		if err := errors.Join(err, held.Unlock()); err != nil {
			return nil, fmt.Errorf("cannot lock the output: %w", err)
		}
	}
}

// release ignores errors, as a lock file that stays behind does no harm.
func release(held *flock.Flock) {
	if runtime.GOOS == "windows" { // where only a file that nobody has open can be removed
		_ = held.Unlock()
	}
	_ = os.Remove(held.Path())
	_ = held.Unlock()
}
