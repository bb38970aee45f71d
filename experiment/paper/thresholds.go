package paper

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

// The paper's entries, as printed. They are only compared with.
const (
	printedTable3 = `
		A          L_s  L_l   c_d    c_s    c_l    l_d    l_s    l_l
		00100      3    4*    1.256  1.853  2.821  2.513  2.827  3.434
		0001000    4    6*    1.904  3.023  4.965  2.856  3.576  5.144
		000010000  5    8*    2.337  3.942  6.994  3.116  4.276  7.039
		5-in-10    5    10*   2.660  4.794  8.999  3.325  4.944  9.009
		6-in-12    6    12*   2.918  5.455  11.00  3.502  5.586  11.00
		01010      4*   ∞     1.904  3.594  ∞      2.856  4      ∞
		0101010    6*   ∞     2.660  5.903  ∞      3.325  6      ∞
		010101010  8*   ∞     3.132  7.978  ∞      3.654  8      ∞
		0010100    6    46*   2.561  5.349  45.00  3.260  5.489  45.00
		000101000  7    29*   2.975  6.650  28.00  3.542  6.708  28.00
		001010100  8    >100  3.110  7.797  >100   3.638  7.822  >100
		010010010  6    ×     2.173  4.896  ×      3.014  5.083  ×`
	printedTable4 = `
		A        L_s  L_l
		0100     3    3*
		01000    3    4*
		010000   3    5*
		0100000  3    6*
		001000   4    5*
		0010000  4    6*
		010100   5    >50
		0101000  6    >50
		010010   4    10
		0100100  4    14
		0100010  4    7`
)

func (r *run) table3() {
	r.compareThresholds("Table 3: thresholds of the balanced locked problems", printedTable3)
}

func (r *run) table4() {
	r.compareThresholds("Table 4: thresholds of the other locked problems, on regular graphs", printedTable4)
}

func (r *run) compareThresholds(title, printed string) {
	var rows [][]string
	for line := range strings.Lines(strings.TrimSpace(printed)) {
		rows = append(rows, strings.Fields(line))
	}
	entries, differences := 0, 0
	for _, row := range rows[1:] {
		ours := thresholdCells(theory.Phases(csp.MustParseRule(row[0])))
		for i, theirs := range row[1:] {
			row[i+1] = fmt.Sprintf("%s (%s)", ours[i], theirs)
			if entries++; !agrees(ours[i], theirs) {
				row[i+1] += " ≠"
				differences++
			}
		}
	}
	r.writeTable(title, rows, fmt.Sprintf("Each cell has our value, then the paper's in brackets. ≠ marks a difference "+
		"of more than one in the last printed\ndigit: %d of %d entries. A star is a degree exactly on the threshold, and "+
		"× a rule that loses its balance first.", differences, entries))
}

// thresholdCells gives the columns of Table 3, of which Table 4 has the first two.
func thresholdCells(d theory.Diagram) []string {
	if d.Regular.LosesBalance() {
		d.Regular.Spinodal = math.NaN()
	}
	cell := func(x float64, decimals int) string {
		return strings.NewReplacer("NaN", "×", "+Inf", "∞").Replace(strconv.FormatFloat(x, 'f', decimals, 64))
	}
	var cells []string
	for _, threshold := range []float64{d.Regular.Satisfiable, d.Regular.Spinodal} {
		degree, exact := theory.FirstDegree(threshold)
		if cells = append(cells, cell(degree, 0)); exact {
			cells[len(cells)-1] += "*"
		}
	}
	means := []float64{d.Poisson.Dynamic, d.Poisson.Satisfiable, d.Poisson.Spinodal}
	for _, mean := range means {
		cells = append(cells, cell(theory.PoissonParameter(mean), 3))
	}
	for _, mean := range means {
		cells = append(cells, cell(mean, 3))
	}
	return cells
}

// agrees allows one unit in the last printed decimal, as the paper sometimes cuts digits off instead of rounding.
func agrees(ours, printed string) bool {
	if ours == printed {
		return true
	}
	bound, open := strings.CutPrefix(printed, ">")
	if open {
		ours = strings.TrimSuffix(ours, "*")
	}
	x, errOurs := strconv.ParseFloat(ours, 64)
	y, errPrinted := strconv.ParseFloat(bound, 64)
	switch _, decimals, rounded := strings.Cut(printed, "."); {
	case errOurs != nil || errPrinted != nil:
		return false
	case open:
		return x > y
	case rounded:
		return math.Abs(x-y) < 1.001*math.Pow10(-len(decimals))
	}
	return x == y
}
