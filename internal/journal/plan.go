package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/quietplant/quietplant/internal/files"
)

// maxPlan is in bytes.
const maxPlan = 64 << 20

// Pin stores the plan as private JSON unless the file exists, and returns the plan that the file holds.
// Processes that race to start a job all get the same plan, and so the same seed.
func Pin[Plan any](path string, plan Plan) (Plan, error) {
	stored, err := Pinned[Plan](path)
	if !errors.Is(err, fs.ErrNotExist) {
		return stored, err
	}
	err = files.Write(path, files.Options{Private: true, Sync: true}, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(plan)
	})
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return plan, err
	}
	return Pinned[Plan](path)
}

// Pinned reads the plan that [Pin] stored.
func Pinned[Plan any](path string) (plan Plan, err error) {
	text, err := files.Read(path, maxPlan)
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
