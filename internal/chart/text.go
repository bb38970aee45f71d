package chart

import (
	"image/color"
	"math"
	"regexp"
	"sync"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// loadFonts keeps the fonts out of the program's start-up.
var loadFonts = sync.OnceValue(func() typesetter {
	fonts := text.Plain{Fonts: font.NewCache(liberation.Collection())}
	return typesetter{fonts, regexp.MustCompile(`\b([A-Za-z])_([A-Za-z0-9]+)`)}
})

func textStyle(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	serif := font.Font{Typeface: "Liberation", Variant: "Serif", Size: size}
	return text.Style{Color: color.Black, Font: serif, XAlign: x, YAlign: y, Handler: loadFonts()}
}

// typesetter sets one line of text, in which "l_d" is an italic letter with a subscript.
type typesetter struct {
	text.Plain
	symbol *regexp.Regexp
}

type run struct {
	text string
	face font.Face
	drop vg.Length
}

func (t typesetter) runs(line string, upright font.Font) []run {
	italic := upright
	italic.Style = xfont.StyleItalic
	size, done := upright.Size, 0
	var runs []run
	for _, at := range t.symbol.FindAllStringSubmatchIndex(line, -1) {
		runs = append(runs,
			run{line[done:at[0]], t.Fonts.Lookup(upright, size), 0},
			run{line[at[2]:at[3]], t.Fonts.Lookup(italic, size), 0},
			run{line[at[4]:at[5]], t.Fonts.Lookup(upright, 0.72*size), 0.2 * size})
		done = at[1]
	}
	return append(runs, run{line[done:], t.Fonts.Lookup(upright, size), 0})
}

func (t typesetter) Lines(line string) []string { return []string{line} }

func (t typesetter) Box(line string, fnt font.Font) (width, height, depth vg.Length) {
	for _, r := range t.runs(line, fnt) {
		width += r.face.Width(r.text)
	}
	extents := t.Extents(fnt)
	return width, extents.Ascent, extents.Descent
}

func (t typesetter) Draw(c vg.Canvas, line string, style text.Style, at vg.Point) {
	width, height, depth := t.Box(line, style.Font)
	c.Push()
	defer c.Pop()
	c.SetColor(style.Color)
	c.Translate(at)
	c.Rotate(style.Rotation)
	pen := vg.Point{X: vg.Length(style.XAlign) * width, Y: vg.Length(style.YAlign)*(height+depth) + depth/2}
	for _, r := range t.runs(line, style.Font) {
		if r.text != "" {
			c.FillString(r.face, vg.Point{X: pen.X, Y: pen.Y - r.drop}, r.text)
		}
		pen.X += r.face.Width(r.text)
	}
}

// outlined draws letters as shapes, because gonum's PDF canvas garbles all but ASCII.
type outlined struct{ vg.CanvasWriterTo }

func (c outlined) FillString(face font.Face, pen vg.Point, line string) {
	const em = 1024
	scale := face.Font.Size / vg.Length(math.Ldexp(em, 6))
	for at, letter := range line {
		origin := vg.Point{X: pen.X + face.Width(line[:at]), Y: pen.Y}
		point := func(p fixed.Point26_6) vg.Point {
			return origin.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(scale))
		}
		// A letter that the font lacks is left out.
		glyph, _ := face.Face.GlyphIndex(nil, letter)
		segments, _ := face.Face.LoadGlyph(nil, glyph, fixed.I(em), nil)
		var path vg.Path
		var last vg.Point
		for _, s := range segments {
			next := point(s.Args[0])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(next)
			case sfnt.SegmentOpLineTo:
				path.Line(next)
			default: // TrueType's curves are quadratic, and PDF's are cubic
				control := next.Scale(2)
				next = point(s.Args[1])
				path.CubeTo(last.Add(control).Scale(1.0/3), next.Add(control).Scale(1.0/3), next)
			}
			last = next
		}
		if len(path) > 0 {
			c.Fill(path)
		}
	}
}
