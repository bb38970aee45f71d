package store

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/files"
)

// Folder holds a set of instances in instances/, which can be published as it is, and their keys in keys/.
type Folder string

// Instances is the public subfolder.
func (f Folder) Instances() string { return filepath.Join(string(f), "instances") }

// Keys is the private subfolder.
func (f Folder) Keys() string { return filepath.Join(string(f), "keys") }

// Make makes the folder and its subfolders, unless they exist.
func (f Folder) Make() error {
	if err := os.MkdirAll(f.Instances(), 0o777); err != nil {
		return err
	}
	return os.MkdirAll(f.Keys(), 0o700)
}

// Place is instances/STEM.EXTENSION with keys/STEM.key. The extension starts with its dot, as ".cnf.xz" does.
func (f Folder) Place(stem, extension string) Place {
	return Place{filepath.Join(f.Instances(), stem+extension), filepath.Join(f.Keys(), stem+keyExtension), true}
}

// KeyOf is where the key of the instance at path would be: in keys/ for one of a [Folder], and else beside it.
func KeyOf(path string) string {
	beside := Beside(path).Key
	folder := Folder(filepath.Join(filepath.Dir(path), ".."))
	if _, err := os.Stat(beside); err == nil || !files.Same(filepath.Dir(path), folder.Instances()) {
		return beside
	}
	name, _ := files.CutCompression(filepath.Base(path))
	if f, err := format.ForPath(name); err == nil {
		name = strings.TrimSuffix(name, f.Extension())
	}
	return folder.Place(name, "").Key
}

// otherFormats lists the instances of a folder that would share this place's key.
func (p Place) otherFormats() (paths []string) {
	if !p.inFolder {
		return nil
	}
	stem := filepath.Join(filepath.Dir(p.Instance), strings.TrimSuffix(filepath.Base(p.Key), keyExtension))
	for _, f := range format.All() {
		for _, compression := range []string{"", ".gz", ".xz", ".zst"} {
			paths = append(paths, stem+f.Extension()+compression)
		}
	}
	return paths
}
