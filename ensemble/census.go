package ensemble

import (
	"math"

	"github.com/quietplant/quietplant/csp"
)

// The two values of a variable, which split a planted graph into two independent sides.
const (
	empty    = 0
	occupied = 1
)

// class counts the empty and the occupied variables of one degree.
type class struct {
	degree int
	count  [2]int
}

// census says how many variables have each degree and value, and how many constraints have each sum. All pairs of a
// graph and a solution with one census are equally likely. In the random ensemble everything counts as empty.
type census struct {
	k, m    int
	classes []class // by increasing degree
	sums    []int   // those that a constraint may have, in increasing order
	rows    [csp.MaxK + 1]int
}

// margins describes one side as a 0/1 matrix with a row for each constraint and a column for each variable.
type margins struct {
	columns, legs       int
	maxDegree, maxWidth int
	degreeSquares       float64
	widthSquares        float64
}

// width is the number of legs that a constraint with the given sum has on one side.
func (c *census) width(sum, value int) int {
	if value == occupied {
		return sum
	}
	return c.k - sum
}

func (c *census) margins(value int) margins {
	var side margins
	degreeSquares, widthSquares := 0, 0
	for _, class := range c.classes {
		if count := class.count[value]; count > 0 && class.degree > 0 {
			side.columns += count
			side.legs += count * class.degree
			side.maxDegree = class.degree
			degreeSquares += count * class.degree * class.degree
		}
	}
	for _, sum := range c.sums {
		if width := c.width(sum, value); c.rows[sum] > 0 {
			side.maxWidth = max(side.maxWidth, width)
			widthSquares += c.rows[sum] * width * width
		}
	}
	side.degreeSquares, side.widthSquares = float64(degreeSquares), float64(widthSquares)
	return side
}

// realizable is Gale and Ryser's test for a side without double edges: the rows have room for the legs of the j
// largest variables, for every j.
func (c *census) realizable(value int, side margins) bool {
	if side.maxDegree*side.maxWidth <= side.legs {
		return true
	}
	j, legs := 0, 0
	for i := len(c.classes) - 1; i >= 0; i-- {
		for range min(c.classes[i].count[value], side.maxWidth-j) {
			j, legs = j+1, legs+c.classes[i].degree
			room := 0
			for _, sum := range c.sums {
				room += c.rows[sum] * min(j, c.width(sum, value))
			}
			if legs > room {
				return false
			}
		}
	}
	return true
}

// lnWeight is the logarithm of the number of pairs of a graph and a solution that have this census, up to a constant
// that depends only on the degrees. It is -Inf when there are none.
func (c *census) lnWeight() float64 {
	weight := c.lnSide(empty) + c.lnSide(occupied)
	for _, class := range c.classes {
		weight -= lnFactorial(class.count[empty]) + lnFactorial(class.count[occupied])
	}
	for _, sum := range c.sums {
		weight -= lnFactorial(c.rows[sum])
	}
	return weight
}

// lnSide is the asymptotic number of 0/1 matrices with given margins, in the form that holds at every density:
// Π C(columns, width) Π C(rows, degree) / C(cells, legs) × exp(-(1-R)(1-C)/2), where R and C measure the spread of the
// widths and of the degrees. The second product does not depend on the planted values, and is left out.
func (c *census) lnSide(value int) float64 {
	side := c.margins(value)
	if !c.realizable(value, side) {
		return math.Inf(-1)
	}
	cells := c.m * side.columns
	if side.legs == 0 || side.legs == cells {
		return 0
	}
	weight := -lnChoose(cells, side.legs)
	for _, sum := range c.sums {
		if c.rows[sum] > 0 {
			weight += float64(float64(c.rows[sum]) * lnChoose(side.columns, c.width(sum, value)))
		}
	}
	legs := float64(side.legs)
	variance := legs * float64(cells-side.legs) / float64(cells)
	rowSpread := (side.widthSquares - legs*legs/float64(c.m)) / variance
	columnSpread := (side.degreeSquares - legs*legs/float64(side.columns)) / variance
	return weight - float64((1-rowSpread)*(1-columnSpread)/2)
}
