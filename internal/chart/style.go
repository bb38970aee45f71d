package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// palette is Okabe and Ito's, but for its yellow.
var palette = [...]color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255},
	{86, 180, 233, 255},
}

var markers = [...]draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.CrossGlyph{}, draw.SquareGlyph{},
	draw.TriangleGlyph{},
}

func (c Colour) full() color.NRGBA {
	switch {
	case c == Black:
		return color.NRGBA{A: 255}
	case c <= 0:
		return color.NRGBA{120, 120, 120, 255}
	}
	return palette[int(c-1)%len(palette)]
}

func (c Colour) pale() color.NRGBA {
	full := c.full()
	wash := func(level uint8) uint8 { return 255 - (255-level)/4 }
	return color.NRGBA{wash(full.R), wash(full.G), wash(full.B), 255}
}

func (s Series) coloured(position int) Series {
	if s.Colour == 0 {
		s.Colour = Colour(position + 1)
	}
	return s
}

func (s Series) stroke(c draw.Canvas, points []vg.Point) {
	line := draw.LineStyle{Color: s.Colour.full(), Width: 1.2}
	switch s.Style {
	case Markers:
		return
	case Joined:
		line.Width = 0.7
	case Dashed:
		line.Width, line.Dashes = 1, []vg.Length{4, 2.5}
	}
	c.StrokeLines(line, c.ClipLinesXY(points)...)
}

func (s Series) mark(c draw.Canvas, points []vg.Point) {
	if s.Style != Joined && s.Style != Markers {
		return
	}
	marker := draw.GlyphStyle{Color: s.Colour.full(), Radius: 2.1, Shape: markers[max(0, int(s.Colour)-1)%len(markers)]}
	for _, point := range points {
		c.DrawGlyph(marker, point)
	}
}
