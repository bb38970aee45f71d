package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is where Linux gives up on a chain of symbolic links.
const maxLinks = 40

// existsError is [fs.ErrExist] with the way out.
type existsError string

func (e existsError) Error() string {
	return string(e) + " already exists; use --force to overwrite it"
}
func (e existsError) Unwrap() error { return fs.ErrExist }

// IsStream reports whether path is standard output, an open descriptor, a pipe or a device such as /dev/null.
// Those are written in place, need no Force, and have no folder for a file to lie beside them.
func IsStream(path string) bool {
	if standardFile(path) != nil || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0
}

func standardFile(path string) *os.File {
	switch path {
	case Standard, "/dev/stdout":
		return os.Stdout
	case "/dev/stderr":
		return os.Stderr
	}
	return nil
}

// Same reports whether two paths name one existing file.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// CheckTarget reports at once, before any long work, a path that [Create] would refuse. The error for a file that is
// in the way matches [fs.ErrExist].
func CheckTarget(path string, force bool) error {
	if IsStream(path) {
		return nil
	}
	if path == "" {
		return errors.New("the name of the output file is empty")
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder, not a file", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file", path)
	}
	if _, err := os.Lstat(path); err == nil && !force {
		return existsError(path)
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: the folder %s does not exist", path, filepath.Dir(path))
	}
	return nil
}

// followLinks gives the file that a write to path reaches, which need not exist yet.
func followLinks(path string) (string, error) {
	for range maxLinks {
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		next, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(next) {
			next = beside(path, next)
		}
		path = next
	}
	return "", errors.New("too many symbolic links")
}

// beside names a file in the folder of path. It does not clean the result, as ".." after a link is not lexical.
func beside(path, name string) string {
	folder, _ := filepath.Split(path)
	return folder + name
}

// cause drops the path from a system error, as it may be that of a temporary file.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
