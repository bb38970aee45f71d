package ensemble

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
)

// KeyFormat is the version of the key file.
const KeyFormat = 1

// Uniqueness says what is known about other solutions than the planted one and, for a symmetric rule, its complement.
type Uniqueness string

// Only a finished count makes a key Certified.
const (
	Certified Uniqueness = "certified" // there is none
	Unchecked Uniqueness = "unchecked"
)

// Key is the private half of an instance. [Generate] with its Spec and Seed draws the same instance again.
type Key struct {
	Format    int `json:"format"`
	Generator int `json:"generator"`
	Spec
	Seed     string         `json:"seed"`
	Unique   Uniqueness     `json:"unique"`
	Solution csp.Assignment `json:"solution,omitempty"` // nil in the random ensemble
}

// Write writes the key as JSON.
func (k *Key) Write(w io.Writer) error {
	head := *k
	head.Solution = nil
	text, err := json.MarshalIndent(head, "", "  ")
	if err != nil {
		return err
	}
	end := "\n}\n"
	text = bytes.TrimSuffix(text, []byte("\n}"))
	// The solution can have 10^8 digits, so it bypasses the encoder and its copies.
	if k.Solution != nil {
		text, end = append(text, ",\n  \"solution\": \""...), `"`+end
	}
	for values := range slices.Chunk(k.Solution, 1<<18) {
		if _, err := w.Write(text); err != nil {
			return err
		}
		text, _ = values.MarshalText()
	}
	_, err = w.Write(append(text, end...))
	return err
}

// ReadKey reads a key file of this or any earlier release.
func ReadKey(path string) (*Key, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	key, err := decodeKey(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable key: %w", path, err)
	}
	return key, nil
}

func decodeKey(r io.Reader) (*Key, error) {
	var key Key
	decoder := json.NewDecoder(r)
	err := decoder.Decode(&key)
	switch {
	case key.Format > KeyFormat:
		return nil, fmt.Errorf("its format is %d, and this release reads up to %d", key.Format, KeyFormat)
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty")
	case err != nil:
		return nil, err
	case decoder.More():
		return nil, errors.New("more text follows the key")
	case key.Format < 1 || key.Rule.K() == 0 || key.N < 1 || key.Degrees.Mean() == 0:
		return nil, errors.New(`it lacks one of "format", "rule", "n" and "degrees"`)
	case key.Unique != Certified && key.Unique != Unchecked:
		return nil, fmt.Errorf(`"unique" is %.40q, not %q or %q`, key.Unique, Certified, Unchecked)
	case !key.Random && len(key.Solution) != key.N:
		return nil, fmt.Errorf("its solution has %d values for %d variables", len(key.Solution), key.N)
	}
	return &key, nil
}
