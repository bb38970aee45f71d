// Package runner runs a user's solver. Call [Parse] once on its command line, then [Command.Run] for each instance.
//
// No shell is involved, a run leaves no process of its group behind, and its output is bounded.
package runner

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// The placeholders of a command line.
const (
	instanceMark = "{}"
	resultMark   = "{out}"
)

// Command is a solver's command line, split into arguments.
type Command struct{ args []string }

// Parse splits a command line at spaces outside quotes. In any argument, {} stands for the instance, which is
// appended if it is not named, and {out} for a file in which the solver writes its answer.
func Parse(line string) (Command, error) {
	args, err := split(line, runtime.GOOS != "windows")
	if err == nil && (len(args) == 0 || args[0] == "" || strings.Contains(args[0], instanceMark)) {
		err = errors.New("it names no program; write it like 'cadical -q {}'")
	}
	if err != nil {
		return Command{}, fmt.Errorf("solver %q: %w", line, err)
	}
	c := Command{args}
	if !c.names(instanceMark) {
		c.args = append(c.args, instanceMark)
	}
	return c, nil
}

// Find reports a program that is missing or cannot be run.
func (c Command) Find() error {
	_, err := exec.LookPath(c.args[0])
	if cause, ok := errors.AsType[*exec.Error](err); ok {
		return fmt.Errorf("cannot run the solver %q: %w", c.args[0], cause.Err)
	}
	return err
}

func (c Command) names(mark string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return strings.Contains(arg, mark) })
}

// fill replaces the placeholders in one pass, so that braces in a path stay text.
func (c Command) fill(instance, result string) []string {
	paths := strings.NewReplacer(instanceMark, instance, resultMark, result)
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		args[i] = paths.Replace(arg)
	}
	return args
}

// split follows the quoting of a POSIX shell and expands nothing. Without escapes a backslash is a plain character,
// as Windows paths need.
func split(line string, escapes bool) ([]string, error) {
	var (
		args   []string
		word   []rune
		inWord bool
		quote  rune
	)
	text := []rune(line)
	for i := 0; i < len(text); i++ {
		switch r := text[i]; {
		case escapes && r == '\\' && i+1 < len(text) && escapable(text[i+1], quote):
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word = append(word, r)
		case r == '\'' || r == '"':
			quote, inWord = r, true
		case strings.ContainsRune("|<>;&", r):
			return nil, fmt.Errorf("%q needs a shell, and none is used; quote it, or put the command in a script", r)
		case !unicode.IsSpace(r):
			word, inWord = append(word, r), true
		case inWord:
			args, word, inWord = append(args, string(word)), nil, false
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("the quote %c is not closed", quote)
	}
	if inWord {
		args = append(args, string(word))
	}
	return args, nil
}

func escapable(r, quote rune) bool {
	return quote == 0 || quote == '"' && strings.ContainsRune("\"\\$`", r)
}
