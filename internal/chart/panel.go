package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	tickLength  = 4
	labelHeight = 16 // of an axis's label, or of the numbers under the frame
)

// headHeight is the room above the frame for the title and the labels of marks.
func (p Panel) headHeight() vg.Length {
	var height vg.Length
	if p.Title != "" {
		height += 16
	}
	if len(p.Marks) > 0 {
		height += 13
	}
	return height
}

func (p Panel) draw(c draw.Canvas, headHeight, legendHeight vg.Length) {
	newLegend(p, c.Size().X).draw(draw.Crop(c, 0, 0, 0, legendHeight-c.Size().Y))
	c = draw.Crop(c, 0, -margin/2, legendHeight, 0)
	top := c.Max.Y
	c.Max.Y -= headHeight
	var xs, ys []float64
	for _, s := range p.Series {
		for _, point := range s.Points {
			if xs, ys = append(xs, point.X), append(ys, point.Y); point.Low < point.High {
				ys = append(ys, point.Low, point.High)
			}
		}
	}
	for _, mark := range p.Marks {
		xs = append(xs, mark.X)
	}
	p.X, p.Y = p.X.fit(xs), p.Y.fit(ys)
	var numbersWidth vg.Length
	for _, t := range p.Y.ticks() {
		numbersWidth = max(numbersWidth, numberStyle(0, 0).Width(t.label))
	}
	frame := draw.Crop(c, labelHeight+numbersWidth+2*tickLength, 0, 2*labelHeight, 0)
	centre := frame.Center()
	label := func(words string, at vg.Point, room vg.Length, rotation float64) {
		style := textStyle(11, draw.XCenter, draw.YTop)
		style.Font.Size, style.Rotation = style.Font.Size*min(1, room/style.Width(words)), rotation
		c.FillText(style, at, words)
	}
	label(p.Title, vg.Point{X: centre.X, Y: top}, frame.Size().X, 0)
	label(p.X.Label, vg.Point{X: centre.X, Y: c.Min.Y + labelHeight - 2}, frame.Size().X, 0)
	label(p.Y.Label, vg.Point{X: c.Min.X, Y: centre.Y}, frame.Size().Y+margin, math.Pi/2)
	p.drawContents(frame)
}

func numberStyle(x text.XAlignment, y text.YAlignment) text.Style { return textStyle(9.5, x, y) }

func (p Panel) drawContents(c draw.Canvas) {
	x, y := p.X.scale(c.Min.X, c.Max.X), p.Y.scale(c.Min.Y, c.Max.Y)
	for _, band := range p.Bands {
		if from, to := max(band.From, p.X.Min), min(band.To, p.X.Max); from < to {
			c.FillPolygon(band.Colour.pale(), corners(x(from), c.Min.Y, x(to), c.Max.Y))
		}
	}
	ink := draw.LineStyle{Color: color.Black, Width: 0.5}
	for _, t := range p.X.ticks() {
		c.StrokeLine2(ink, x(t.value), c.Min.Y, x(t.value), c.Min.Y-t.length())
		c.FillText(numberStyle(draw.XCenter, draw.YTop), vg.Point{X: x(t.value), Y: c.Min.Y - tickLength}, t.label)
	}
	for _, t := range p.Y.ticks() {
		at := y(t.value)
		c.StrokeLine2(ink, c.Min.X, at, c.Min.X-t.length(), at)
		c.FillText(numberStyle(draw.XRight, draw.YCenter), vg.Point{X: c.Min.X - tickLength - 2, Y: at + 1}, t.label)
		if t.value == 0 {
			c.StrokeLine2(draw.LineStyle{Color: color.Gray{Y: 130}, Width: 0.5}, c.Min.X, at, c.Max.X, at)
		} else if t.label != "" && len(p.Bands) == 0 {
			c.StrokeLine2(draw.LineStyle{Color: color.Gray{Y: 222}, Width: 0.3}, c.Min.X, at, c.Max.X, at)
		}
	}
	p.drawMarks(c, x)
	for i, s := range p.Series {
		p.drawSeries(c, s.coloured(i), x, y)
	}
	frame := corners(c.Min.X, c.Min.Y, c.Max.X, c.Max.Y)
	c.StrokeLines(ink, append(frame, frame[0]))
}

func corners(left, bottom, right, top vg.Length) []vg.Point {
	return []vg.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}
}

// drawMarks puts each label over its line, or as far right of it as the label before requires.
func (p Panel) drawMarks(c draw.Canvas, x func(float64) vg.Length) {
	line := draw.LineStyle{Color: color.Gray{Y: 70}, Width: 0.6, Dashes: []vg.Length{1.5, 2}}
	style, free := textStyle(10, draw.XLeft, draw.YBottom), vg.Length(0)
	for _, mark := range slices.SortedStableFunc(slices.Values(p.Marks), func(a, b Mark) int {
		return cmp.Compare(a.X, b.X)
	}) {
		if mark.X >= p.X.Min && mark.X <= p.X.Max {
			c.StrokeLine2(line, x(mark.X), c.Min.Y, x(mark.X), c.Max.Y)
			width := style.Width(mark.Label)
			left := max(free, min(x(mark.X)-width/2, c.Max.X+margin-width))
			c.FillText(style, vg.Point{X: left, Y: c.Max.Y + 3}, mark.Label)
			free = left + width + 4
		}
	}
}

func (p Panel) drawSeries(c draw.Canvas, s Series, x, y func(float64) vg.Length) {
	pieces := [][]vg.Point{nil}
	for _, point := range s.Points {
		if !p.X.shows(point.X) || !p.Y.shows(point.Y) {
			pieces = append(pieces, nil)
			continue
		}
		at := vg.Point{X: x(point.X), Y: y(point.Y)}
		pieces[len(pieces)-1] = append(pieces[len(pieces)-1], at)
		if point.Low < point.High {
			low, high := y(max(point.Low, p.Y.Min)), y(min(point.High, p.Y.Max))
			left, right := at.X-1.5, at.X+1.5
			c.StrokeLines(draw.LineStyle{Color: s.Colour.full(), Width: 0.6}, c.ClipLinesXY(
				[]vg.Point{{X: at.X, Y: low}, {X: at.X, Y: high}},
				[]vg.Point{{X: left, Y: low}, {X: right, Y: low}},
				[]vg.Point{{X: left, Y: high}, {X: right, Y: high}})...)
		}
	}
	for _, piece := range pieces {
		s.stroke(c, piece)
		s.mark(c, piece)
	}
}
