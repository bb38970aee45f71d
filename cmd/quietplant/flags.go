package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// maxThreads is far above any one machine's cores.
const maxThreads = 4096

// common holds the flags that several commands share. A command adds the ones that make sense for it.
type common struct {
	json, quiet, force bool
	threads            int
	timeout            time.Duration
}

func (c *common) addJSON(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.json, "json", false, "print the result as JSON")
}

func (c *common) addQuiet(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&c.quiet, "quiet", "q", false, "print no progress or summary")
}

func (c *common) addForce(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&c.force, "force", "f", false, "overwrite existing files")
}

func (c *common) addThreads(cmd *cobra.Command) {
	c.threads = runtime.GOMAXPROCS(0)
	cmd.Flags().Func("threads", "use this `number` of threads (default all cores)", func(text string) error {
		threads, err := strconv.Atoi(text)
		if err != nil || threads < 0 || threads > maxThreads {
			return fmt.Errorf("give a number from 1 to %d, or 0 for all cores", maxThreads)
		}
		if threads > 0 {
			c.threads = threads
		}
		return nil
	})
}

// addTimeout adds --timeout, where 0 means no limit. The usage names its argument as `duration`.
func (c *common) addTimeout(cmd *cobra.Command, standard time.Duration, usage string) {
	c.timeout = standard
	if standard > 0 {
		usage += fmt.Sprintf(" (default %v; 0 for no limit)", standard)
	}
	cmd.Flags().Func("timeout", usage, func(text string) (err error) {
		if c.timeout, err = time.ParseDuration(text); err != nil || c.timeout < 0 {
			return errors.New("give a duration such as 300ms, 30s or 2m")
		}
		return nil
	})
}

// context ends at Ctrl-C or after --timeout.
func (c *common) context(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	if c.timeout > 0 {
		return context.WithTimeout(cmd.Context(), c.timeout)
	}
	return context.WithCancel(cmd.Context())
}

// note prints a line of the summary on standard error, unless --quiet.
func (c *common) note(cmd *cobra.Command, line string) {
	if !c.quiet {
		cmd.PrintErrln(line)
	}
}

// jsonOutput encodes a command's result on standard output.
func jsonOutput(cmd *cobra.Command) *json.Encoder {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}

// operands requires exactly the named arguments.
func operands(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			missing := strings.Join(names[len(args):], " and ")
			return fmt.Errorf("%s needs %s; for example:\n%s", cmd.Name(), missing, cmd.Example)
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %q; see '%s --help'", args[len(names)], cmd.CommandPath())
		}
		return nil
	}
}
