package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Pin stores the plan as private JSON unless the file exists, and returns the plan that the file holds.
// Processes that race to start a job all get the same plan, and so the same seed.
func Pin[Plan any](path string, plan Plan) (Plan, error) {
	stored, err := Pinned[Plan](path)
	if !errors.Is(err, fs.ErrNotExist) {
		return stored, err
	}
	text, err := json.MarshalIndent(plan, "", "  ")
	if err != nil {
		return plan, err
	}
	if err := createWhole(path, append(text, '\n')); err != nil && !errors.Is(err, fs.ErrExist) {
		return plan, err
	}
	return Pinned[Plan](path)
}

func createWhole(path string, text []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".plan")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // a stray file does no harm
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Link(file.Name(), path)
}

// Pinned reads the plan that [Pin] stored.
func Pinned[Plan any](path string) (plan Plan, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return plan, err
	}
	if err := json.Unmarshal(text, &plan); err != nil {
		return plan, fmt.Errorf("%s: %w", path, err)
	}
	return plan, nil
}

// Mismatch names the JSON fields in which two plans differ, or returns nil. It never shows the value of "seed".
func Mismatch[Plan any](stored, wanted Plan) error {
	var fields [2]map[string]json.RawMessage
	for i, plan := range []Plan{stored, wanted} {
		text, err := json.Marshal(plan)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(text, &fields[i]); err != nil {
			return err
		}
	}
	names := maps.Clone(fields[0])
	maps.Copy(names, fields[1])
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		switch was, is := fields[0][name], fields[1][name]; {
		case bytes.Equal(was, is):
		case name == "seed":
			differences = append(differences, "another seed")
		default:
			differences = append(differences, fmt.Sprintf("%s %s, not %s", name, shown(was), shown(is)))
		}
	}
	if differences == nil {
		return nil
	}
	return errors.New("it has " + strings.Join(differences, "; "))
}

func shown(value json.RawMessage) string {
	if value == nil {
		return "unset"
	}
	return fmt.Sprintf("%.200s", value)
}
