package files

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/natefinch/atomic"
)

const (
	publicMode  = 0o666 // before the umask
	privateMode = 0o600
)

// Options say how a file is made.
type Options struct {
	Force   bool // replace an existing file; through a symbolic link, the file that it points to
	Private bool // only the owner may read it, from its first byte
	Sync    bool // wait for the disk, so that the file outlives a power cut
}

// File is being written under a temporary name, unless it is a stream (see [IsStream]).
// Follow [Create] with a deferred [File.Discard], and end with [Commit].
type File struct {
	path, target, temporary string // target is path with links followed; a stream has only a path
	options                 Options
	file                    *os.File
	buffer                  *bufio.Writer
	compressor              io.WriteCloser
	brokenPipe              chan os.Signal
	closed                  bool
	err                     error // the first failure, after which the file can never be committed
}

// Write makes the file at path from what fill writes. On any error the path is left as it was.
func Write(path string, options Options, fill func(io.Writer) error) error {
	f, err := Create(path, options)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := fill(f); err != nil {
		return err
	}
	return Commit(f)
}

// Create starts a buffered file, compressed if its name ends in .gz, .xz or .zst.
func Create(path string, options Options) (*File, error) {
	if err := CheckTarget(path, options.Force); err != nil {
		return nil, err
	}
	f := &File{path: path, options: options}
	open := f.openTemporary
	if IsStream(path) {
		open = f.openStream
	}
	err := open()
	f.buffer = bufio.NewWriter(f.file)
	if c := codecOf(path); c != nil && err == nil {
		f.compressor, err = c.writer(f.buffer)
	}
	if err != nil {
		f.Discard()
		return nil, f.fail(err)
	}
	return f, nil
}

func (f *File) openTemporary() (err error) {
	if f.target, err = followLinks(f.path); err != nil {
		return err
	}
	mode := fs.FileMode(publicMode)
	if f.options.Private {
		mode = privateMode
	}
	name := beside(f.target, ".quietplant-"+rand.Text()+".tmp")
	if f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
		f.temporary = name
	}
	return err
}

func (f *File) openStream() (err error) {
	if f.file = standardFile(f.path); f.file != nil {
		// A closed pipe would otherwise kill the program before it removes its other temporary files.
		f.brokenPipe = make(chan os.Signal, 1)
		signal.Notify(f.brokenPipe, syscall.SIGPIPE)
	} else if f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return err
	}
	if info, _ := f.file.Stat(); f.options.Private && info != nil && info.Mode().IsRegular() {
		_ = f.file.Chmod(privateMode) // the shell made this file, and it may not be ours to change
	}
	return nil
}

func (f *File) Write(p []byte) (int, error) {
	var w io.Writer = f.buffer
	if f.compressor != nil {
		w = f.compressor
	}
	n, err := w.Write(p)
	return n, f.fail(err)
}

// fail keeps the first error, under the name that the user gave.
func (f *File) fail(err error) error {
	switch {
	case f.err != nil || err == nil:
	case errors.Is(err, fs.ErrExist):
		f.err = existsError(f.path)
	case f.path == Standard:
		f.err = fmt.Errorf("cannot write to standard output: %w", cause(err))
	default:
		f.err = fmt.Errorf("cannot write %s: %w", f.path, cause(err))
	}
	return f.err
}

// finish writes out what is buffered, and closes the file.
func (f *File) finish() error {
	if f.closed {
		return f.err
	}
	var err error
	if f.compressor != nil {
		err = f.compressor.Close()
	}
	err = cmp.Or(err, f.buffer.Flush())
	if f.options.Sync && f.temporary != "" {
		err = cmp.Or(err, f.file.Sync())
	}
	return f.fail(cmp.Or(err, f.release()))
}

func (f *File) release() error {
	f.closed = true
	if f.brokenPipe != nil {
		signal.Stop(f.brokenPipe)
		return nil
	}
	return f.file.Close()
}

// Discard removes a file that was not committed. After [Commit] it does nothing.
func (f *File) Discard() {
	if !f.closed {
		_ = f.release() // the content is given up
	}
	if f.temporary != "" {
		_ = os.Remove(f.temporary)
		f.temporary = ""
	}
}

// Commit finishes all the files, and only then gives them their names, in order. If one cannot have its name, the
// earlier ones lose theirs again, unless they replaced a file.
func Commit(staged ...*File) error {
	for _, f := range staged {
		if err := f.finish(); err != nil {
			return err
		}
	}
	var fresh []string
	for _, f := range staged {
		if f.target == "" {
			continue
		}
		_, absent := os.Lstat(f.target)
		if err := f.fail(f.publish()); err != nil {
			for _, path := range fresh {
				_ = os.Remove(path) // err is what the user needs to see
			}
			return err
		}
		if f.temporary = ""; absent != nil {
			fresh = append(fresh, f.target)
		}
	}
	return nil
}

func (f *File) publish() error {
	if f.options.Force {
		return atomic.ReplaceFile(f.temporary, f.target)
	}
	// Unlike a rename, a link fails if another program took the name meanwhile.
	switch err := os.Link(f.temporary, f.target); {
	case err == nil:
		return os.Remove(f.temporary)
	case errors.Is(err, fs.ErrExist):
		return err
	}
	return f.publishWithoutLinks()
}

// publishWithoutLinks serves FAT and some network file systems: it claims the name first, with an empty file.
func (f *File) publishWithoutLinks() error {
	claim, err := os.OpenFile(f.target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateMode)
	if err != nil {
		return err
	}
	if err = claim.Close(); err == nil {
		err = atomic.ReplaceFile(f.temporary, f.target)
	}
	if err != nil {
		_ = os.Remove(f.target) // our own empty file
	}
	return err
}
