package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/files"
)

// readInstance reads a command's FILE. Ctrl-C ends the wait, even for a pipe that stays silent.
func readInstance(cmd *cobra.Command, path string) (*csp.Instance, error) {
	var in *csp.Instance
	done := make(chan error, 1)
	go func() {
		var err error
		in, err = format.ReadFile(path)
		done <- err
	}()
	select {
	case err := <-done:
		return in, err
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	}
}

// formatFlags choose how a command writes instances.
type formatFlags struct {
	chosen  format.Format // empty unless --format was given
	options format.Options
}

func (f *formatFlags) add(cmd *cobra.Command) {
	cmd.Flags().Func("format", "write this `format`: "+format.Names()+" (default by the extension, or else occ)",
		func(name string) (err error) {
			f.chosen, err = format.Parse(name)
			return err
		})
	cmd.Flags().BoolVar(&f.options.Ising, "ising", false, "write bqm or coo as an Ising model of spins, not as a QUBO")
	cmd.Flags().BoolVar(&f.options.CompetitionHeader, "competition-header", false,
		"give opb the Pseudo-Boolean Competition's header, which clasp rejects")
}

// resolve gives the format of the file at path. A stream, or a name with no extension, gets occ unless --format says
// otherwise; for a folder of instances pass "".
func (f *formatFlags) resolve(path string) (format.Format, error) {
	named, err := format.ForPath(path)
	stem, _ := files.CutCompression(path)
	switch {
	case f.chosen != "" && err == nil && named != f.chosen && (named != format.CNF || f.chosen != format.XNF):
		return "", fmt.Errorf("--format %s contradicts the name %s", f.chosen, path)
	case f.chosen != "":
		return f.chosen, nil
	case err == nil:
		return named, nil
	case filepath.Ext(stem) == "" || files.IsStream(path):
		return format.Occ, nil
	}
	return "", fmt.Errorf("%w, or give --format", err)
}
