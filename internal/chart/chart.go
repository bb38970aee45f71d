// Package chart draws figures for papers. Fill in a [Figure] and call its Write method, with the [Format] that
// [FormatOf] reads from a file name.
//
// In any text, a lone letter with an underscore takes a subscript, as in "l_d".
package chart

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Figure is one or more panels, two to a row.
type Figure struct {
	Title  string
	Panels []Panel
}

// Panel is one pair of axes. Its legend goes underneath, where it hides no data.
type Panel struct {
	Title  string
	X, Y   Axis
	Series []Series
	Marks  []Mark
	Bands  []Band
}

// Axis runs from Min to Max or, if these are equal, just past the data and the marks.
type Axis struct {
	Label    string
	Log      bool
	Min, Max float64
}

// Series is one curve. Points that an axis cannot show (NaN, infinite, not positive on a log axis) leave a gap.
type Series struct {
	Name     string // for the legend; may be empty
	Points   []Point
	Style    Style
	Colour   Colour
	Unlisted bool // left out of the legend, whose entries can then come from series with no points
}

// Point has an error bar from Low to High, if these differ.
type Point struct{ X, Y, Low, High float64 }

// Style is how a series is drawn.
type Style int

// The styles.
const (
	Joined  Style = iota // markers joined by a thin line, for measurements
	Markers              // markers alone
	Solid                // a line, for theory
	Dashed
)

// Colour is a place in a palette that suits colour-blind readers, from 1. It also picks the marker.
// With 0, a series takes its own position in the panel.
type Colour int

// The colours that have a meaning.
const (
	Blue Colour = iota + 1
	Red
	Green
	Purple
	Orange
	Sky
	Black Colour = -1
	Grey  Colour = -2
)

// Mark is a labelled vertical line, such as a threshold.
type Mark struct {
	X     float64
	Label string
}

// Band shades a range of the X axis in a pale colour. Its name goes in the legend.
type Band struct {
	From, To float64
	Name     string
	Colour   Colour
}

// Curve samples f at steps+1 evenly spaced points.
func Curve(f func(x float64) float64, from, to float64, steps int) []Point {
	points := make([]Point, steps+1)
	for i := range points {
		x := from + (to-from)*float64(i)/float64(steps)
		points[i] = Point{X: x, Y: f(x)}
	}
	return points
}

// Format is a kind of image file.
type Format string

// The formats, named by their extensions.
const (
	PNG Format = "png"
	SVG Format = "svg"
	PDF Format = "pdf"
)

// FormatOf reads the format from a file's extension, in any letter case.
func FormatOf(path string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); format {
	case PNG, SVG, PDF:
		return format, nil
	}
	return "", fmt.Errorf("%s: the name of a plot must end in .png, .svg or .pdf", path)
}

const (
	columns     = 2
	panelWidth  = 300 * vg.Inch / 72
	panelHeight = 225 * vg.Inch / 72
	margin      = 8 * vg.Inch / 72
	titleHeight = 20 * vg.Inch / 72
)

// Write draws the figure.
func (f Figure) Write(w io.Writer, format Format) error {
	if len(f.Panels) == 0 {
		return errors.New("the figure has no panel")
	}
	across, down := min(len(f.Panels), columns), (len(f.Panels)+columns-1)/columns
	width, height := panelWidth, panelHeight
	if across == 1 {
		width, height = 1.3*width, 1.15*height
	}
	var headHeight, legendHeight, top vg.Length
	for _, panel := range f.Panels {
		headHeight = max(headHeight, panel.headHeight())
		legendHeight = max(legendHeight, newLegend(panel, width-2*margin).height())
	}
	if f.Title != "" {
		top = titleHeight
	}
	canvas, err := newCanvas(format, vg.Length(across)*width, vg.Length(down)*(height+legendHeight)+top)
	if err != nil {
		return err
	}
	page := draw.New(canvas)
	page.FillText(textStyle(12, draw.XCenter, draw.YTop), vg.Point{X: page.Center().X, Y: page.Max.Y - margin}, f.Title)
	tiles := draw.Tiles{
		Cols: across, Rows: down, PadX: 2 * margin, PadY: 2 * margin,
		PadTop: top + margin, PadBottom: margin, PadLeft: margin, PadRight: margin,
	}
	for i, panel := range f.Panels {
		panel.draw(tiles.At(page, i%across, i/across), headHeight, legendHeight)
	}
	_, err = canvas.WriteTo(w)
	return err
}

func newCanvas(format Format, width, height vg.Length) (vg.CanvasWriterTo, error) {
	switch format {
	case PNG:
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(200))}, nil
	case SVG:
		return vgsvg.New(width, height), nil
	case PDF:
		return outlined{vgpdf.New(width, height)}, nil
	}
	return nil, fmt.Errorf("unknown image format %q", format)
}
