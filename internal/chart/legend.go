package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	legendRow   = 13
	sampleWidth = 17
	entryGap    = 10
)

type legendEntry struct {
	name   string
	sample func(c draw.Canvas)
}

// legend holds rows of entries, each of which fits the panel's width.
type legend [][]legendEntry

func legendStyle() draw.TextStyle { return textStyle(9.5, draw.XLeft, draw.YCenter) }

func (e legendEntry) width() vg.Length {
	return sampleWidth + 4 + legendStyle().Width(e.name) + entryGap
}

// newLegend uses as few rows as the width allows, and makes them about equally long.
func newLegend(p Panel, width vg.Length) legend {
	rows := fillRows(p, width)
	for width -= entryGap; width > 0 && len(fillRows(p, width)) == len(rows); width -= entryGap {
		rows = fillRows(p, width)
	}
	return rows
}

func fillRows(p Panel, width vg.Length) legend {
	var rows legend
	var room vg.Length
	var names []string
	add := func(e legendEntry) {
		if e.name == "" || slices.Contains(names, e.name) {
			return
		}
		if e.width() > room {
			rows, room = append(rows, nil), width+entryGap
		}
		rows[len(rows)-1], room, names = append(rows[len(rows)-1], e), room-e.width(), append(names, e.name)
	}
	for i, s := range p.Series {
		if s.Unlisted {
			continue
		}
		add(legendEntry{s.Name, func(c draw.Canvas) {
			s.coloured(i).stroke(c, []vg.Point{{X: c.Min.X, Y: c.Center().Y}, {X: c.Max.X, Y: c.Center().Y}})
			s.coloured(i).mark(c, []vg.Point{c.Center()})
		}})
	}
	room = 0 // bands start a row
	for _, band := range p.Bands {
		add(legendEntry{band.Name, func(c draw.Canvas) {
			c.FillPolygon(band.Colour.pale(), corners(c.Min.X, c.Min.Y+2, c.Max.X, c.Max.Y-2))
		}})
	}
	return rows
}

func (l legend) height() vg.Length {
	if len(l) == 0 {
		return 0
	}
	return vg.Length(len(l))*legendRow + margin/2
}

func (l legend) draw(c draw.Canvas) {
	top := c.Max.Y - margin/2
	for _, row := range l {
		left := c.Center().X + entryGap/2
		for _, e := range row {
			left -= e.width() / 2
		}
		for _, e := range row {
			box := vg.Rectangle{Min: vg.Point{X: left, Y: top - legendRow}, Max: vg.Point{X: left + sampleWidth, Y: top}}
			e.sample(draw.Canvas{Canvas: c.Canvas, Rectangle: box})
			c.FillText(legendStyle(), vg.Point{X: box.Max.X + 4, Y: box.Min.Y + 0.58*legendRow}, e.name)
			left += e.width()
		}
		top -= legendRow
	}
}
