package attempt

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/internal/store"
)

// KeepOutput writes what the solver printed to STEM.out. That may be the solution, so the file and its folder are
// private.
func (r Result) KeepOutput(stem string) error {
	if err := os.MkdirAll(filepath.Dir(stem), 0o700); err != nil {
		return err
	}
	return files.Write(stem+".out", files.Options{Force: true, Private: true}, func(w io.Writer) error {
		_, err := w.Write(r.Output)
		return err
	})
}

// Keep writes the instance and its key beside the output, and returns the instance's path. It replaces what an
// interrupted run of the same trial left.
func (r Result) Keep(
	ctx context.Context, stem string, in *csp.Instance, key *ensemble.Key, f format.Format, options format.Options,
) (path string, err error) {
	if err := r.KeepOutput(stem); err != nil {
		return "", err
	}
	path, options.Force = stem+f.Extension(), true
	return path, store.Beside(path).Write(ctx, in, key, f, options)
}
