package runner

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	tailBytes = 300
	// drainLimit bounds the wait for a pipe that is held open by a process which left the solver's group.
	drainLimit = 5 * time.Second
)

// connect copies a command's standard output and error to the writers. With pipes of our own, waiting for the
// command does not wait for its children. The caller calls drain once they are gone.
func connect(cmd *exec.Cmd, writers [2]io.Writer) (drain func(), err error) {
	var (
		readEnds, writeEnds []*os.File
		copying             sync.WaitGroup
	)
	drain = func() {
		closeAll(writeEnds)
		giveUp := time.AfterFunc(drainLimit, func() { closeAll(readEnds) })
		copying.Wait()
		if giveUp.Stop() {
			closeAll(readEnds)
		}
	}
	for _, writer := range writers {
		r, w, err := os.Pipe()
		if err != nil {
			drain()
			return nil, err
		}
		readEnds, writeEnds = append(readEnds, r), append(writeEnds, w)
		copying.Go(func() { _, _ = io.Copy(writer, r) })
	}
	cmd.Stdout, cmd.Stderr = writeEnds[0], writeEnds[1]
	return drain, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// head keeps what is written, up to a limit.
type head struct {
	data       []byte
	limit      int
	overflowed bool
	overflow   func()
}

func (h *head) Write(p []byte) (int, error) {
	if h.overflowed = h.overflowed || len(h.data)+len(p) > h.limit; h.overflowed {
		h.overflow()
	} else {
		h.data = append(h.data, p...)
	}
	return len(p), nil
}

// tail keeps the end of what is written.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = append(t.data[:0], t.data[max(0, len(t.data)-tailBytes):]...)
	return len(p), nil
}

func (t *tail) lastLine() string {
	text := bytes.TrimSpace(t.data)
	return strings.ToValidUTF8(string(text[bytes.LastIndexByte(text, '\n')+1:]), "?")
}
