package journal

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// MaxTrials bounds a trial's number, and with it the memory that one line can claim.
const MaxTrials = 100_000_000

// maxLine is the longest line that is written or read.
const maxLine = 1 << 20

// Key names a trial.
type Key struct {
	Point string // what is tried: any text without tabs and line ends, such as "n=48"
	Trial int    // which repetition, from 0 and below MaxTrials
}

// Result is what a trial found.
type Result struct {
	Outcome string             // how it ended, such as "solved" or "timeout": text without tabs and line ends
	Values  map[string]float64 // kept exactly, also when infinite; a name has no space and no "="
	Note    string             // any text up to about 200 kB
}

// Record is one line of a journal.
type Record struct {
	Key
	Result
}

// appendLine writes "POINT TRIAL OUTCOME VALUES NOTE CHECKSUM", with tabs between the fields.
func (r Record) appendLine(line []byte) ([]byte, error) {
	if strings.ContainsAny(r.Point+r.Outcome, "\t\r\n") || r.Trial < 0 || r.Trial >= MaxTrials {
		return nil, fmt.Errorf("cannot record trial %d of %q with the outcome %q", r.Trial, r.Point, r.Outcome)
	}
	line = fmt.Appendf(line, "%s\t%d\t%s\t", r.Point, r.Trial, r.Outcome)
	for i, name := range slices.Sorted(maps.Keys(r.Values)) {
		if strings.Contains(name, "=") || strings.ContainsFunc(name, unicode.IsSpace) {
			return nil, fmt.Errorf("cannot record a value named %q", name)
		}
		if i > 0 {
			line = append(line, ' ')
		}
		line = strconv.AppendFloat(append(append(line, name...), '='), r.Values[name], 'g', -1, 64)
	}
	line = append(line, '\t')
	if r.Note != "" {
		line = strconv.AppendQuote(line, r.Note)
	}
	line = fmt.Appendf(line, "\t%08x\n", crc32.ChecksumIEEE(line))
	if len(line) >= maxLine {
		return nil, fmt.Errorf("cannot record a result of %d bytes", len(line))
	}
	return line, nil
}

// parseLine reads a line without its end. It reports false for one that is torn or damaged.
func parseLine(line []byte) (r Record, ok bool) {
	end := len(line) - len("\t12345678")
	if end < 0 || line[end] != '\t' {
		return r, false
	}
	sum, err := strconv.ParseUint(string(line[end+1:]), 16, 32)
	if err != nil || uint32(sum) != crc32.ChecksumIEEE(line[:end]) {
		return r, false
	}
	return parseFields(string(line[:end]))
}

func parseFields(text string) (r Record, ok bool) {
	var trial, values string
	var err error
	for _, field := range [...]*string{&r.Point, &trial, &r.Outcome, &values} {
		if *field, text, ok = strings.Cut(text, "\t"); !ok {
			return r, false
		}
	}
	if r.Trial, err = strconv.Atoi(trial); err != nil || r.Trial < 0 || r.Trial >= MaxTrials {
		return r, false
	}
	r.Values = map[string]float64{}
	for pair := range strings.FieldsSeq(values) {
		name, number, _ := strings.Cut(pair, "=")
		if r.Values[name], err = strconv.ParseFloat(number, 64); err != nil {
			return r, false
		}
	}
	if text != "" {
		r.Note, err = strconv.Unquote(text)
	}
	return r, err == nil
}
