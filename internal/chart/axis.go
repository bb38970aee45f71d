package chart

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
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

// scale maps the axis's range onto a stretch of the page.
func (a Axis) scale(from, to vg.Length) func(float64) vg.Length {
	place := func(v float64) float64 { return v }
	if a.Log {
		place = math.Log
	}
	return func(v float64) vg.Length {
		return from + (to-from)*vg.Length((place(v)-place(a.Min))/(place(a.Max)-place(a.Min)))
	}
}

// tick is a minor one if it has no label.
type tick struct {
	value float64
	label string
}

func (t tick) length() vg.Length {
	if t.label == "" {
		return tickLength / 2
	}
	return tickLength
}

func (a Axis) ticks() []tick {
	if a.Log {
		return logTicks(a.Min, a.Max)
	}
	return linearTicks(a.Min, a.Max)
}

// linearTicks labels four to eight multiples of 1, 2 or 5 times a power of ten.
func linearTicks(low, high float64) []tick {
	exponent := math.Floor(math.Log10((high - low) / 8))
	var step float64
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step = multiple * math.Pow(10, exponent); (high-low)/step <= 8 {
			break
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	var ticks []tick
	for i := int(math.Ceil(low/step - 1e-9)); float64(i) <= high/step+1e-9; i++ {
		value := float64(i) * step
		label := strconv.FormatFloat(value, 'f', decimals, 64)
		if len(label) > 8 {
			label = strconv.FormatFloat(value, 'g', 6, 64)
		}
		ticks = append(ticks, tick{min(max(value, low), high), strings.ReplaceAll(label, "-", "−")})
	}
	return ticks
}

// logTicks labels powers of ten, and their doubles and fivefolds if there is room.
func logTicks(low, high float64) []tick {
	decades := math.Log10(high) - math.Log10(low)
	if decades < 1 {
		return linearTicks(low, high)
	}
	every := int(decades/8) + 1
	var ticks []tick
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
		for multiple := 1; multiple < 10 && (multiple == 1 || decades < 8); multiple++ {
			t := tick{value: float64(multiple) * math.Pow10(exponent)}
			if multiple == 1 && exponent%every == 0 || decades < 2.5 && (multiple == 2 || multiple == 5) {
				t.label = strings.ReplaceAll(strconv.FormatFloat(t.value, 'g', 6, 64), "-", "−")
			}
			if t.value >= low && t.value <= high {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}
