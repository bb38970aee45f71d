package paper

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/quietplant/quietplant/internal/chart"
)

// writeTable takes the heading as the first row.
func (r *run) writeTable(title string, rows [][]string, note string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell), 3)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "## %s\n\n", title)
	for number, row := range rows {
		var rule string
		for i, cell := range row {
			fmt.Fprintf(&text, "| %-*s ", widths[i], cell)
			rule += "|" + strings.Repeat("-", widths[i]+2)
		}
		if text.WriteString("|\n"); number == 0 {
			text.WriteString(rule + "|\n")
		}
	}
	fmt.Fprintf(&text, "\n%s\n", note)
	r.write("md", func(w io.Writer) error {
		_, err := io.WriteString(w, text.String())
		return err
	})
	if r.writeCSV(rows); r.err == nil {
		r.Text = text.String()
	}
}

func (r *run) writeCSV(rows [][]string) {
	r.write("csv", func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}

// writeFigure draws the figure in each format, and lists its points.
func (r *run) writeFigure(panels ...chart.Panel) {
	for _, format := range []chart.Format{chart.PNG, chart.SVG, chart.PDF} {
		r.write(string(format), func(w io.Writer) error { return chart.Figure{Panels: panels}.Write(w, format) })
	}
	number := func(x float64) string {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return ""
		}
		return strconv.FormatFloat(x, 'g', 7, 64)
	}
	rows := [][]string{{"panel", "series", "x", "y", "y_low", "y_high"}}
	for i, panel := range panels {
		for _, series := range panel.Series {
			for _, p := range series.Points {
				row := []string{strconv.Itoa(i + 1), series.Name, number(p.X), number(p.Y), "", ""}
				if p.Low < p.High {
					row[4], row[5] = number(p.Low), number(p.High)
				}
				rows = append(rows, row)
			}
		}
	}
	r.writeCSV(rows)
}
