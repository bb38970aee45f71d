package experiment

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/theory"
)

const (
	planFile   = "sweep.json"
	planFormat = 1
)

// plan is the file that defines a sweep's folder. It is written once.
type plan struct {
	Format    int `json:"format"`
	Generator int `json:"generator"`
	parameters
	Trials int     `json:"trials"` // as first asked for
	Points []Point `json:"points"`
}

// parameters are what every run in a folder must agree on.
type parameters struct {
	Rule    csp.Rule         `json:"problem"`
	Random  bool             `json:"random"`
	Sizes   []int            `json:"sizes"`
	Degrees []theory.Degrees `json:"degrees"`
	Measure string           `json:"measure"`
	Options json.RawMessage  `json:"options"`
	Timeout string           `json:"timeout"`
	Seed    string           `json:"seed"`
}

// newPlan checks the spec and settles all that it leaves open.
func newPlan(spec Spec) (plan, error) {
	spec, err := spec.normal()
	if err != nil {
		return plan{}, err
	}
	points, err := spec.grid()
	if err != nil {
		return plan{}, err
	}
	// A copy takes the defaults, so the caller's measure stays as it is.
	options, err := json.Marshal(spec.Measure)
	if err != nil {
		return plan{}, err
	}
	if spec.Measure, err = decodeMeasure(spec.Measure.Name(), options); err != nil {
		return plan{}, err
	}
	if err := spec.Measure.prepare(&spec, points); err != nil {
		return plan{}, err
	}
	options, err = json.Marshal(spec.Measure)
	return plan{
		Format: planFormat, Generator: ensemble.Generator, Trials: spec.Trials, Points: points,
		parameters: parameters{
			Rule: spec.Rule, Random: spec.Random, Sizes: spec.Sizes, Degrees: spec.Degrees,
			Measure: spec.Measure.Name(), Options: options,
			Timeout: spec.Timeout.String(), Seed: cmp.Or(spec.Seed, random.NewSeed()),
		},
	}, err
}

func (p plan) spec() (Spec, error) {
	if p.Format > planFormat {
		return Spec{}, fmt.Errorf("format %d needs a newer quietplant", p.Format)
	}
	if p.Format < 1 || p.Seed == "" || len(p.Points) == 0 {
		return Spec{}, errors.New("not the plan of a sweep")
	}
	measure, measureErr := decodeMeasure(p.Measure, p.Options)
	timeout, timeoutErr := time.ParseDuration(p.Timeout)
	if err := errors.Join(measureErr, timeoutErr); err != nil {
		return Spec{}, err
	}
	return Spec{
		Rule: p.Rule, Sizes: p.Sizes, Degrees: p.Degrees, Random: p.Random,
		Measure: measure, Trials: p.Trials, Timeout: timeout, Seed: p.Seed,
	}.normal()
}

func decodeMeasure(name string, options []byte) (Measure, error) {
	measure, err := NewMeasure(name)
	if err != nil {
		return nil, err
	}
	return measure, json.Unmarshal(options, measure)
}
