package calibrate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/quietplant/quietplant/internal/stats"
)

// The model is ln(seconds) = line(N) + logistic noise, so the line is the median and one lucky run cannot drag it.
const (
	noiseScale = 0.55 // a standard deviation of 1: the usual tenfold spread between seeds
	// Growth is a line only locally: learning bends it, and so does a polynomial method. Runs lose their weight
	// over this distance, in ln(seconds), from the time of interest.
	bandwidth = 2.5
	// A search starts from about 0.1 ms at N = 0. This loose prior gives a slope before the data can.
	priorHeight = -9.2
	priorScale  = 2.0
	iterations  = 60
)

// A bound says how a point's true height relates to the observed one.
type bound float64

const (
	atMost  bound = -1
	exactly bound = 0
	atLeast bound = 1
)

// point is ln(seconds) at a size.
type point struct {
	n, height float64
	bound     bound
}

// growth fits the median height against N by censored maximum likelihood, near the given height.
// There must be a point.
func growth(points []point, near float64) stats.Line {
	prior := len(points)
	x, y, weights := make([]float64, prior+1), make([]float64, prior+1), make([]float64, prior+1)
	for i, p := range points {
		x[i] = p.n
	}
	smallest, largest := slices.Min(x[:prior]), slices.Max(x)
	centre := points[prior-1].n
	line := stats.Line{Intercept: points[prior-1].height - 1, Slope: 1 / centre}
	// Each pass is a least-squares step that cannot lower the likelihood, as the logistic's curvature is at most ½.
	for range iterations {
		centre += (min(max(sizeAt(line, near), smallest), largest) - centre) / 4
		for i, p := range points {
			distance := line.Slope * (p.n - centre) / bandwidth
			y[i] = p.pull(line, noiseScale)
			weights[i] = (math.Exp(-distance*distance) + 1e-6) / (noiseScale * noiseScale)
		}
		y[prior], weights[prior] = point{height: priorHeight}.pull(line, priorScale), 1/(priorScale*priorScale)
		line.Intercept, line.Slope = stat.LinearRegression(x, y, weights, false)
		if least := 0.5 / centre; line.Slope < least { // time grows at least as √N
			line = stats.Line{Intercept: line.At(centre) - least*centre, Slope: least}
		}
	}
	return line
}

// pull is the height towards which a point draws the line. A bound draws it only one way.
func (p point) pull(line stats.Line, scale float64) float64 {
	fitted := line.At(p.n)
	score := math.Tanh((p.height - fitted) / (2 * scale))
	if p.bound != exactly {
		score = (score + float64(p.bound)) / 2
	}
	return fitted + 2*scale*score
}

func sizeAt(line stats.Line, height float64) float64 { return (height - line.Intercept) / line.Slope }
