// Package store writes an instance together with its key. Call [Beside] or [Folder.Place] to name the two files, and
// [Place.Write] to make them.
//
// Whenever the program stops, and whatever other runs write to the same place, an instance under its final name is
// whole and has its own key. Only a key can be left alone.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/files"
)

const keyExtension = ".key"

// Place says where an instance and its key go. Either may be a stream, such as "-" or the null device.
type Place struct {
	Instance, Key string
	inFolder      bool // the key's name does not depend on the instance's format
}

// Beside puts the key next to the instance, as PATH.key.
func Beside(path string) Place { return Place{Instance: path, Key: path + keyExtension} }

// Check reports at once, before any long work, why Write would refuse the place.
func (p Place) Check(force bool) error {
	if p.Key != os.DevNull && sameName(p.Instance, p.Key) {
		return fmt.Errorf("the instance and its key cannot both go to %s", p.Key)
	}
	for _, path := range append([]string{p.Instance, p.Key}, p.strayKey()...) {
		if err := files.CheckTarget(path, force); err != nil {
			return err
		}
	}
	return nil
}

func sameName(a, b string) bool {
	resolve := func(path string) string {
		if path == files.Standard {
			return "/dev/stdout"
		}
		return path
	}
	a, b = resolve(a), resolve(b)
	return a == b || files.Same(a, b) ||
		filepath.Base(a) == filepath.Base(b) && files.Same(filepath.Dir(a), filepath.Dir(b))
}

// strayKey lists PATH.key when the key goes elsewhere: a file there would be taken for the instance's key.
func (p Place) strayKey() []string {
	usual := Beside(p.Instance).Key
	if p.inFolder || files.IsStream(p.Instance) || sameName(usual, p.Key) {
		return nil
	}
	return []string{usual}
}

// Write writes both files. With options.Force it replaces an old pair, but only once the new one is complete.
func (p Place) Write(
	ctx context.Context, in *csp.Instance, key *ensemble.Key, f format.Format, options format.Options,
) error {
	if err := errors.Join(p.Check(options.Force), format.Check(in.Rule(), in.N(), in.M(), f, options)); err != nil {
		return err
	}
	return p.write(ctx, options.Force, key.Write, func(w io.Writer) error { return format.Write(ctx, w, in, f, options) })
}

func (p Place) write(ctx context.Context, force bool, writeKey, writeInstance func(io.Writer) error) error {
	keyOptions, instanceOptions := files.Options{Force: force, Private: true}, files.Options{Force: force}
	if files.IsStream(p.Instance) { // its reader has the instance as soon as it is written
		if err := files.Write(p.Key, keyOptions, writeKey); err != nil {
			return err
		}
		return files.Write(p.Instance, instanceOptions, writeInstance)
	}
	key, keyTarget, err := stage(p.Key, keyOptions, writeKey)
	if err != nil {
		return err
	}
	defer key.Discard()
	instance, target, err := stage(p.Instance, instanceOptions, writeInstance)
	if err != nil {
		return err
	}
	defer instance.Discard()
	if keyTarget != "" && sameName(target, keyTarget) {
		return fmt.Errorf("%s and %s lead to the same file", p.Instance, p.Key)
	}
	unlock, err := lock(ctx, p.lockPath(target))
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.clear(target, force); err != nil {
		return err
	}
	return files.Commit(key, instance)
}

// stage writes a whole file under a temporary name.
func stage(path string, options files.Options, fill func(io.Writer) error) (f *files.File, target string, err error) {
	if f, err = files.Create(path, options); err != nil {
		return nil, "", err
	}
	if err = fill(f); err == nil {
		target, err = f.Finish()
	}
	if err != nil {
		f.Discard()
	}
	return f, target, err
}

// clear makes sure that no old instance will lie beside the new key, and no old key beside the new instance.
func (p Place) clear(target string, force bool) error {
	if !force {
		return p.Check(false)
	}
	for _, path := range append(append([]string{target}, p.otherFormats()...), p.strayKey()...) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
