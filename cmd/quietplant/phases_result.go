package main

import (
	"encoding/json"
	"math"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

// phasesResult is what phases prints for a rule, and problems for each.
type phasesResult struct {
	Name          string        `json:"name"`
	Vector        string        `json:"vector"`
	Mirror        string        `json:"mirror"` // the vector with true and false exchanged
	K             int           `json:"k"`
	Locked        bool          `json:"locked"`
	Symmetric     bool          `json:"symmetric"`
	Balanced      bool          `json:"balanced"` // at degree 3
	Trivial       bool          `json:"trivial"`
	Modulus       int           `json:"modulus"`
	DefaultDegree *int          `json:"default_degree"`
	Regular       phasesRegular `json:"regular"`
	Poisson       phasesPoisson `json:"poisson"`
	Point         *phasesPoint  `json:"point,omitempty"`

	rule      csp.Rule
	diagram   theory.Diagram
	noDefault error
}

type phasesRegular struct {
	Satisfiable        phasesNumber `json:"L_s"`
	SatisfiableExact   bool         `json:"L_s_exact"`
	RealSatisfiable    phasesNumber `json:"real_l_s"`
	Spinodal           phasesNumber `json:"L_l"`
	SpinodalExact      bool         `json:"L_l_exact"`
	RealSpinodal       phasesNumber `json:"real_l_l"`
	UnbalancedSpinodal phasesNumber `json:"unbalanced_L_l"` // takes the place of L_l where the paper prints ×
	phasesWindows
}

type phasesPoisson struct {
	DynamicC     phasesNumber `json:"c_d"`
	SatisfiableC phasesNumber `json:"c_s"`
	SpinodalC    phasesNumber `json:"c_l"`
	Dynamic      phasesNumber `json:"l_d"`
	Satisfiable  phasesNumber `json:"l_s"`
	Spinodal     phasesNumber `json:"l_l"`
	phasesWindows
}

type phasesWindows struct {
	BalanceLost phasesNumber   `json:"balance_lost"`
	Paper       []phasesNumber `json:"paper_window"`
	Hard        []phasesNumber `json:"hard_window"`
	Single      []phasesNumber `json:"single_window"`
}

type phasesPoint struct {
	Degrees theory.Degrees `json:"degrees"`
	theory.Verdict
}

// phasesNumber is null in JSON where it is infinite or does not apply.
type phasesNumber float64

func (n phasesNumber) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func newPhasesResult(rule csp.Rule) phasesResult {
	diagram := theory.Phases(rule)
	r := phasesResult{
		Name: rule.String(), Vector: rule.Vector(), Mirror: rule.Complement().Vector(), K: rule.K(),
		Locked: rule.Locked(), Symmetric: rule.Symmetric(), Trivial: rule.Trivial(), Modulus: rule.Modulus(),
		Balanced: theory.Balanced(rule, phasesRegularDegrees(3)),
		Regular:  newPhasesRegular(diagram.Regular), Poisson: newPhasesPoisson(diagram.Poisson),
		rule: rule, diagram: diagram,
	}
	degree, err := theory.DefaultDegree(rule)
	if r.noDefault = err; err == nil {
		r.DefaultDegree = &degree
	}
	return r
}

// phasesRegularDegrees takes a degree that is known to be in range.
func phasesRegularDegrees(l int) theory.Degrees {
	degrees, _ := theory.Regular(l)
	return degrees
}

func newPhasesRegular(t theory.Thresholds) phasesRegular {
	satisfiable, satisfiableExact := theory.FirstDegree(t.Satisfiable)
	spinodal, spinodalExact := theory.FirstDegree(t.Spinodal)
	none := phasesNumber(math.NaN())
	r := phasesRegular{
		phasesNumber(satisfiable), satisfiableExact, phasesNumber(t.Satisfiable),
		phasesNumber(spinodal), spinodalExact, phasesNumber(t.Spinodal), none, newPhasesWindows(t),
	}
	if t.LosesBalance() {
		r.UnbalancedSpinodal, r.Spinodal, r.RealSpinodal, r.SpinodalExact = r.Spinodal, none, none, false
	}
	return r
}

func newPhasesPoisson(t theory.Thresholds) phasesPoisson {
	c := func(mean float64) phasesNumber { return phasesNumber(theory.PoissonParameter(mean)) }
	return phasesPoisson{
		c(t.Dynamic), c(t.Satisfiable), c(t.Spinodal),
		phasesNumber(t.Dynamic), phasesNumber(t.Satisfiable), phasesNumber(t.Spinodal), newPhasesWindows(t),
	}
}

func newPhasesWindows(t theory.Thresholds) phasesWindows {
	ends := func(w theory.Window) []phasesNumber {
		if w.Empty() {
			return nil
		}
		return []phasesNumber{phasesNumber(w.From), phasesNumber(w.To)}
	}
	return phasesWindows{phasesNumber(t.BalanceLost), ends(t.Paper), ends(t.Hard), ends(t.Single)}
}
