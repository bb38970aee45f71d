package journal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	extension = ".journal"
	header    = "quietplant journal 1"
)

// Contents says which trials a folder holds.
type Contents struct {
	// Damaged gives "file:line" for the first spoilt line of each file that has one. The trials on such lines count
	// as not run. A torn last line is no damage: it is what a crash or a running writer leaves.
	Damaged []string

	// Each point maps a block of 64 trials to a bit for each, so memory follows the records and not their numbers.
	points map[string]map[int]uint64
}

// Has reports whether the trial has a record.
func (c *Contents) Has(key Key) bool { return c.points[key.Point][key.Trial/64]>>(key.Trial%64)&1 == 1 }

// add reports whether the trial is new.
func (c *Contents) add(key Key) bool {
	blocks := c.points[key.Point]
	if blocks == nil {
		blocks = map[int]uint64{}
		c.points[key.Point] = blocks
	}
	before, bit := blocks[key.Trial/64], uint64(1)<<(key.Trial%64)
	blocks[key.Trial/64] = before | bit
	return before&bit == 0
}

// Read passes each trial's record to visit, which may be nil. Of a trial that was run twice it takes the first
// record, in the order of the files' names. Writers may be at work meanwhile, and a missing folder is empty.
func Read(dir string, visit func(Record)) (*Contents, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	contents := &Contents{points: map[string]map[int]uint64{}}
	keep := func(r Record) {
		if contents.add(r.Key) && visit != nil {
			visit(r)
		}
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), extension) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		damaged, err := readFile(path, keep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if damaged > 0 {
			contents.Damaged = append(contents.Damaged, fmt.Sprintf("%s:%d", path, damaged))
		}
	}
	return contents, nil
}

func readFile(path string, visit func(Record)) (damaged int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	damaged, err = readLines(file, visit)
	return damaged, errors.Join(err, file.Close())
}

// readLines returns the number of the first damaged line, or 0.
func readLines(r io.Reader, visit func(Record)) (damaged int, err error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	lines.Split(wholeLines)
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if record, ok := parseLine(bytes.TrimSuffix(lines.Bytes(), []byte("\r"))); ok {
			visit(record)
			continue
		}
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		version, isHeader := bytes.CutPrefix(line, []byte("quietplant journal "))
		switch {
		case len(line) == 0 || string(line) == header:
		case isHeader && number == 1 && len(bytes.Trim(version, "0123456789")) == 0:
			return 0, fmt.Errorf("journal format %.20s needs a newer quietplant", version)
		case damaged == 0:
			damaged = number
		}
	}
	return damaged, lines.Err()
}

// wholeLines leaves out an unfinished last line, and cuts up a run of bytes too long to be a record,
// such as the zeros that a network file system leaves after a crash.
func wholeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end], nil
	}
	if len(data) >= maxLine {
		return len(data), data, nil
	}
	return 0, nil, nil
}
