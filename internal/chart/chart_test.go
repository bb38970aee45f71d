package chart

import (
	"bytes"
	"encoding/xml"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
)

func render(t *testing.T, format Format, panels ...Panel) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := (Figure{Title: "λ <&> l_d", Panels: panels}).Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestBandIsDrawnWhereItLies(t *testing.T) {
	image, err := png.Decode(bytes.NewReader(render(t, PNG, Panel{X: Axis{Max: 10}, Bands: []Band{{6, 20, "", Red}}})))
	if err != nil {
		t.Fatal(err)
	}
	size := image.Bounds().Size()
	for x, shaded := range map[int]bool{size.X / 2: false, size.X * 3 / 4: true, size.X - 2: false} {
		if got := color.NRGBAModel.Convert(image.At(x, size.Y/2)) == Red.pale(); got != shaded {
			t.Errorf("column %d of %d: shaded is %v", x, size.X, got)
		}
	}
}

func TestAwkwardDataGivesValidFiles(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	var panels []Panel
	for _, log := range []bool{false, true} {
		for _, points := range [][]Point{
			nil, {{X: 3, Y: 3}}, {{1, nan, 0, 1}, {2, inf, 1, inf}, {3, 0, -inf, inf}, {4, 2, nan, nan}},
			{{X: 1e-200, Y: 1e15}, {X: 1e200, Y: 1e15 + 1}},
		} {
			panels = append(panels, Panel{
				X: Axis{Log: log}, Y: Axis{Log: log}, Series: []Series{{Name: "a</text>", Points: points}},
				Marks: []Mark{{nan, "l_s"}, {inf, "l_l"}},
			})
		}
	}
	svg := render(t, SVG, panels...)
	if err := xml.Unmarshal(svg, new(struct{})); err != nil || bytes.Contains(svg, []byte("NaN")) ||
		bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("the SVG is malformed or holds a number that is not finite: %v", err)
	}
	if pdf := render(t, PDF, panels...); !bytes.HasPrefix(pdf, []byte("%PDF-")) {
		t.Error("not a PDF")
	}
}

func TestTicks(t *testing.T) {
	for axis, want := range map[Axis]string{
		{Min: -0.12, Max: 0.11}:       "−0.10 −0.05 0.00 0.05 0.10",
		{Min: 2, Max: 46}:             "10 20 30 40",
		{Log: true, Min: 8, Max: 120}: "10 20 50 100",
		{Log: true, Min: 1, Max: 1e4}: "1 10 100 1000 10000",
	} {
		var labels []string
		for _, tick := range axis.ticks() {
			labels = append(labels, tick.label)
		}
		if got := strings.Fields(strings.Join(labels, " ")); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%+v: %v", axis, got)
		}
	}
}

func TestFormatOf(t *testing.T) {
	if format, err := FormatOf("a.b/Plot.PDF"); format != PDF || err != nil {
		t.Error(format, err)
	}
	if _, err := FormatOf("plot.gif"); err == nil {
		t.Error("a GIF was accepted")
	}
}
