package chart

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

// shows reports whether the axis has a place for the value.
func (a Axis) shows(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) && (v > 0 || !a.Log) }

// fit gives an automatic axis a range just past the values.
func (a Axis) fit(values []float64) Axis {
	if a.Min < a.Max && a.shows(a.Min) && a.shows(a.Max) {
		return a
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !a.shows(v) {
			continue
		}
		if a.Log {
			v = math.Log(v)
		}
		low, high = min(low, v), max(high, v)
	}
	if low > high {
		low, high = 0, 1
	}
	pad := 0.04 * (high - low)
	if pad <= 1e-10*math.Abs(high) {
		pad = max(0.5, 0.05*math.Abs(high))
	}
	if a.Min, a.Max = low-pad, high+pad; a.Log {
		a.Min, a.Max = math.Exp(a.Min), math.Exp(a.Max)
	}
	return a
}

func (a Axis) apply(to *plot.Axis) {
	to.Min, to.Max, to.Padding = a.Min, a.Max, 0
	to.Color, to.Width = color.Transparent, 0 // the frame stands in for the axis line
	to.Label.Text, to.Label.Padding = a.Label, 4
	to.Label.TextStyle = textStyle(11, draw.XCenter, draw.YBottom)
	to.Tick.Label = textStyle(9.5, to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Tick.Length, to.Tick.Marker = 4, plot.TickerFunc(linearTicks)
	if a.Log {
		to.Scale, to.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
	}
}

// linearTicks labels four to eight multiples of 1, 2 or 5 times a power of ten.
func linearTicks(low, high float64) []plot.Tick {
	exponent := math.Floor(math.Log10((high - low) / 8))
	var step float64
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step = multiple * math.Pow(10, exponent); (high-low)/step <= 8 {
			break
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	var ticks []plot.Tick
	for i := int(math.Ceil(low/step - 1e-9)); float64(i) <= high/step+1e-9; i++ {
		value := float64(i) * step
		label := strconv.FormatFloat(value, 'f', decimals, 64)
		if len(label) > 8 {
			label = strconv.FormatFloat(value, 'g', 6, 64)
		}
		ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: strings.ReplaceAll(label, "-", "−")})
	}
	return ticks
}

// logTicks labels powers of ten, and their doubles and fivefolds if there is room.
func logTicks(low, high float64) []plot.Tick {
	decades := math.Log10(high) - math.Log10(low)
	if decades < 1 {
		return linearTicks(low, high)
	}
	every := int(decades/8) + 1
	var ticks []plot.Tick
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
		for multiple := 1; multiple < 10 && (multiple == 1 || decades < 8); multiple++ {
			tick := plot.Tick{Value: float64(multiple) * math.Pow10(exponent)}
			if multiple == 1 && exponent%every == 0 || decades < 2.5 && (multiple == 2 || multiple == 5) {
				tick.Label = strings.ReplaceAll(strconv.FormatFloat(tick.Value, 'g', 6, 64), "-", "−")
			}
			if tick.Value >= low && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}
