package experiment

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/journal"
)

// ErrOtherSweep means that a folder holds a sweep with other parameters.
var ErrOtherSweep = errors.New("the folder holds another sweep")

// goalPrefix starts the name of an empty file that records a request for more trials. The largest counts,
// so requests from several machines need no lock.
const goalPrefix = "trials-"

// Sweep is an open sweep folder.
type Sweep struct {
	dir       string
	spec      Spec
	generator int
	points    []Point
	cells     []cell
	cellNamed map[string]int
}

// cell is a point under one variant of the measure: a row of the summary.
type cell struct {
	name, pointName string
	point, variant  int
}

// Create makes the sweep's folder, or opens it if it has the same parameters. More trials than before extend it.
func Create(dir string, spec Spec) (*Sweep, error) {
	wanted, err := newPlan(spec)
	if err != nil {
		return nil, err
	}
	if _, err := newSweep(dir, wanted); err != nil {
		return nil, err
	}
	if err := claimFolder(dir); err != nil {
		return nil, err
	}
	stored, err := journal.Pin(filepath.Join(dir, planFile), wanted)
	if err != nil {
		return nil, err
	}
	sweep, err := openPlan(dir, stored)
	if err != nil {
		return nil, err
	}
	if spec.Seed == "" {
		wanted.Seed = stored.Seed
	}
	if err := journal.Mismatch(stored.parameters, wanted.parameters); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", dir, ErrOtherSweep, err)
	}
	return sweep, sweep.SetTrials(spec.Trials)
}

// claimFolder refuses results that have no plan, which a new sweep would mix with its own or overwrite.
func claimFolder(dir string) error {
	for _, name := range []string{"journal", summaryFile} {
		// A sweep that is starting meanwhile writes its plan first, so the plan is looked for last.
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, planFile)); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s has %s but no %s; choose another folder", dir, name, planFile)
		}
	}
	return os.MkdirAll(dir, 0o777)
}

// Open opens an existing sweep, with the most trials that it was ever asked for.
func Open(dir string) (*Sweep, error) {
	stored, err := journal.Pinned[plan](filepath.Join(dir, planFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not the folder of a sweep: %w", dir, err)
	}
	if err != nil {
		return nil, err
	}
	return openPlan(dir, stored)
}

func openPlan(dir string, stored plan) (*Sweep, error) {
	entries, err := os.ReadDir(journalDir(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		number, isGoal := strings.CutPrefix(entry.Name(), goalPrefix)
		if trials, err := strconv.Atoi(number); isGoal && err == nil {
			stored.Trials = max(stored.Trials, trials)
		}
	}
	sweep, err := newSweep(dir, stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, planFile), err)
	}
	return sweep, nil
}

func newSweep(dir string, p plan) (*Sweep, error) {
	spec, err := p.spec()
	if err != nil {
		return nil, err
	}
	s := &Sweep{dir: dir, spec: spec, generator: p.Generator, points: p.Points, cellNamed: map[string]int{}}
	column, labels := variantsOf(spec.Measure)
	for at, point := range p.Points {
		for variant := range labels {
			name := point.name()
			if column != "" {
				name += fmt.Sprintf(" %s=%d", column, variant)
			}
			s.cellNamed[name], s.cells = len(s.cells), append(s.cells, cell{name, point.name(), at, variant})
		}
	}
	return s, s.checkTrials(spec.Trials)
}

// Spec gives the sweep's parameters, with its seed and every default filled in. The caller must not change them.
func (s *Sweep) Spec() Spec { return s.spec }

// Points lists the grid. The caller must not change it.
func (s *Sweep) Points() []Point { return s.points }

// SetTrials makes runs and summaries cover the first so many trials of each point.
// More than before extend the folder's sweep; fewer discard nothing.
func (s *Sweep) SetTrials(trials int) error {
	if err := s.checkTrials(trials); err != nil {
		return err
	}
	if trials > s.spec.Trials {
		if err := os.MkdirAll(journalDir(s.dir), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(journalDir(s.dir), goalPrefix+strconv.Itoa(trials)), nil, 0o666); err != nil {
			return err
		}
	}
	s.spec.Trials = trials
	return nil
}

func (s *Sweep) checkTrials(trials int) error {
	if most := MaxTrials / max(1, len(s.cells)); trials < 1 || trials > most {
		return fmt.Errorf("%d trials a point: this grid takes from 1 to %d, as a sweep has at most %d in all",
			trials, most, MaxTrials)
	}
	return nil
}

// checkGenerator keeps a later release from adding trials that the seed would not have given before.
func (s *Sweep) checkGenerator() error {
	if s.generator != ensemble.Generator {
		return fmt.Errorf("%s was drawn by generator %d and this release has %d, so it can be reported but not continued",
			s.dir, s.generator, ensemble.Generator)
	}
	return nil
}

func journalDir(dir string) string { return filepath.Join(dir, "journal") }
