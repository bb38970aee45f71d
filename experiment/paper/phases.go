package paper

import (
	"fmt"

	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/solve"
)

// phaseMeans has a mean degree inside each of the four phases of Poisson 2-in-4.
func phaseMeans() []float64 { return []float64{2.3, 2.65, 3.1, 4} }

// The sizes and budgets behind Tables 1 and 2.
const (
	largeN       = 5000 // for message passing
	countedN     = 80   // for exact counts, which are also made at half the size
	bpSweeps     = 1000
	solverSweeps = 3000
	treeDepth    = 100
	leafNoise    = 0.003
	leafErasure  = 0.99
)

// cell is a word of the paper's table, with the measurement that it was read from.
type cell struct{ word, evidence string }

// measured is a row of a table: a cell for each phase.
type measured struct {
	name  string
	cells []cell
}

const notApplicable = "×"

func (r *run) table1() {
	converges, fixedPoint := r.propagation(true, "random")
	rows := []measured{converges, fixedPoint, r.solutions(true), r.finding(true), r.reconstruction(false)}
	for phase, solutions := range rows[2].cells {
		if solutions.word == "none" && r.err == nil {
			rows[3].cells[phase], rows[4].cells[phase] = cell{word: notApplicable}, cell{word: notApplicable}
		}
	}
	r.writeMeasured("Table 1: the phases of the random ensemble", rows)
}

func (r *run) table2() {
	converges, fixedPoint := r.propagation(false, "random")
	convergesFromPlanted, fixedPointFromPlanted := r.propagation(false, "planted")
	r.writeMeasured("Table 2: the phases of the planted ensemble", []measured{
		converges, fixedPoint, convergesFromPlanted, fixedPointFromPlanted,
		r.solutions(false), r.finding(false), r.reconstruction(false), r.reconstruction(true),
	})
}

func (r *run) writeMeasured(title string, table []measured) {
	if r.err != nil {
		return
	}
	heading := []string{"2-in-4, Poisson degrees"}
	for i, phase := range []string{"below l_d", "l_d to l_s", "l_s to l_l", "above l_l"} {
		heading = append(heading, fmt.Sprintf("%s: mean %v", phase, phaseMeans()[i]))
	}
	rows := [][]string{heading}
	for _, m := range table {
		row := []string{m.name}
		for _, c := range m.cells {
			if c.evidence != "" {
				c.word += " (" + c.evidence + ")"
			}
			row = append(row, c.word)
		}
		rows = append(rows, row)
	}
	r.writeTable(title, rows, fmt.Sprintf(
		"Each word is read from the measurement in brackets. BP and the solvers: shares of %d instances with N = %d;\n"+
			"\"hard\" means that neither BP nor reinforced BP solved most of them in %d sweeps. Solutions: exact counts of\n"+
			"%d instances with N = %d and %d, where s is the growth of ln(solutions) per added variable. Reconstruction:\n"+
			"what the leaves tell of the root at depth %d, with %v%% of them flipped or, if robust, %v%% erased.",
		r.largeTrials(), largeN, solverSweeps, r.countedTrials(), countedN/2, countedN, treeDepth,
		100*leafNoise, 100*leafErasure))
}

func (r *run) largeTrials() int   { return min(max(r.options.Trials/50, 3), 10) }
func (r *run) countedTrials() int { return min(max(r.options.Trials/5, 20), 200) }

// phaseSweep gives the value of a column in each phase, for each of the spec's sizes in turn within a phase.
func (r *run) phaseSweep(name string, spec experiment.Spec) func(column string) []float64 {
	if spec.Random {
		name = "random-" + name
	}
	summary := r.sweep("phases-"+name, phaseMeans(), spec)
	return func(column string) (values []float64) {
		if summary != nil {
			for _, row := range summary.Rows {
				values = append(values, row.Estimates[column].Value)
			}
		}
		return values
	}
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func (r *run) propagation(random bool, start string) (converges, fixedPoint measured) {
	column := r.phaseSweep("bp-from-"+start, experiment.Spec{
		Sizes: []int{largeN}, Random: random, Trials: r.largeTrials(),
		Measure: &experiment.BP{Start: start, MaxSweeps: bpSweeps, Tolerance: 1e-4},
	})
	converges.name, fixedPoint.name = "BP, "+start+" start", "BP fixed point"
	for phase, converged := range column("converged") {
		uniform, planted := column("uniform")[phase], column("success")[phase]
		run, end := cell{"converges", percent(converged)}, cell{"neither", "uniform " + percent(uniform)}
		switch {
		case converged <= 0.5:
			run, end = cell{"does not", percent(converged) + " do"}, cell{word: notApplicable}
		case uniform > 0.5:
			end = cell{"uniform", percent(uniform)}
		case planted > 0.5:
			end = cell{"planted", percent(planted)}
		}
		converges.cells, fixedPoint.cells = append(converges.cells, run), append(fixedPoint.cells, end)
	}
	return converges, fixedPoint
}

func (r *run) solutions(random bool) measured {
	column := r.phaseSweep("count", experiment.Spec{
		Sizes: []int{countedN / 2, countedN}, Random: random, Trials: r.countedTrials(), Measure: &experiment.Count{},
	})
	row, entropy := measured{name: "number of solutions"}, column("entropy")
	for large := 1; large < len(entropy); large += 2 {
		single, growth := column("single")[large], 2*entropy[large]-entropy[large-1]
		c := cell{"unclear", fmt.Sprintf("s = %.3f", growth)}
		switch satisfiable := column("satisfiable")[large]; {
		case random && satisfiable < 0.5:
			c = cell{"none", percent(1 - satisfiable)}
		case single > 0.5:
			c = cell{"one/two", percent(single)}
		case growth > 0.01:
			c.word = "exponential"
		}
		row.cells = append(row.cells, c)
	}
	return row
}

func (r *run) finding(random bool) measured {
	var successes [][]float64
	for _, method := range []solve.Method{solve.Reinforce, solve.BP} {
		successes = append(successes, r.phaseSweep("solve-"+string(method), experiment.Spec{
			Sizes: []int{largeN}, Random: random, Trials: r.largeTrials(),
			Measure: &experiment.Solve{Method: method, MaxSweeps: solverSweeps},
		})("success"))
	}
	row := measured{name: "finding a solution"}
	for phase, plain := range successes[1] {
		best := max(plain, successes[0][phase])
		c := cell{"hard", percent(best) + " solved"}
		if best > 0.5 {
			c.word = "easy"
		}
		row.cells = append(row.cells, c)
	}
	return row
}

func (r *run) reconstruction(robust bool) measured {
	row, name, measure := measured{name: "reconstruction"}, "noisy-tree", &experiment.Reconstruct{Noise: leafNoise}
	if robust {
		row.name, name, measure = "robust reconstruction", "erased-tree", &experiment.Reconstruct{Erased: leafErasure}
	}
	column := r.phaseSweep(name, experiment.Spec{Sizes: []int{treeDepth}, Trials: 3, Measure: measure})
	for _, information := range column("information") {
		c := cell{"not possible", fmt.Sprintf("%.2f", max(information, 0))}
		if information > 0.05 {
			c.word = "possible"
		}
		row.cells = append(row.cells, c)
	}
	return row
}
