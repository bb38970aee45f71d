// Command quietplant makes hard satisfiable benchmarks with a hidden, certified-unique solution.
// Run "quietplant --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// The exit codes of every command but solve.
const (
	exitNegative = 1 // a negative verdict, or unfinished work
	exitUsage    = 2 // bad usage or input
)

// exitError ends the program with its code. A nil cause prints nothing.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

// unfinished marks an error as a negative verdict or unfinished work, rather than bad usage or input.
func unfinished(cause error) error { return exitError{exitNegative, cause} }

// commands holds the constructor that each command's file registers.
var commands []func() *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the program at once, but timeout(1) sends its one signal twice, and we must clean up.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	os.Exit(exitCode(newRoot().ExecuteContext(ctx)))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "quietplant",
		Short: "Hard satisfiable benchmarks with a hidden, certified-unique solution",
		Example: `  quietplant generate 2-in-4 -n 200 --unique -o hard.cnf
  cadical hard.cnf > answer.txt
  quietplant verify hard.cnf answer.txt`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}

// exitCode prints the error and classifies it.
func exitCode(err error) int {
	var exit exitError
	marked := errors.As(err, &exit)
	if err == nil || marked && exit.cause == nil {
		return exit.code
	}
	fmt.Fprintln(os.Stderr, "quietplant:", err)
	if marked {
		return exit.code
	}
	for _, cause := range []error{context.Canceled, context.DeadlineExceeded, syscall.ENOSPC, syscall.EPIPE} {
		if errors.Is(err, cause) {
			return exitNegative
		}
	}
	return exitUsage
}
