package experiment

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/quietplant/quietplant/internal/chart"
	"github.com/quietplant/quietplant/internal/files"
)

const summaryFile = "summary.csv"

// ReportOptions say what a report holds besides summary.csv.
type ReportOptions struct {
	Plots     []string // the formats of the plots: "png", "svg" or "pdf"; nil for no plots
	EachTrial bool     // also write trials.csv, with a line for each trial
}

// Report writes summary.csv and the plots into dir, each replacing an earlier one whole, and returns their paths.
func (s *Summary) Report(dir string, options ReportOptions) ([]string, error) {
	out := &reportFolder{dir: dir}
	for _, name := range options.Plots {
		format, err := chart.FormatOf("plot." + strings.TrimSpace(name))
		if err != nil {
			return nil, fmt.Errorf("no plot format %.20q; there are png, svg and pdf", name)
		}
		out.formats = append(out.formats, format)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	out.table(summaryFile, s.pointLines)
	if options.EachTrial {
		out.table("trials.csv", s.trialLines)
	}
	if trials, _, _ := s.Totals(); trials > 0 && out.formats != nil {
		marks := s.thresholds()
		for _, q := range s.Spec.Measure.quantities(s.Spec) {
			if q.label != "" {
				s.plot(q, marks, out)
			}
		}
	}
	if r, ok := s.Spec.Measure.(reporter); ok {
		r.report(s, out)
	}
	return out.paths, out.err
}

// reportFolder writes a report's files. After the first failure it does nothing, and Report returns that.
type reportFolder struct {
	dir     string
	formats []chart.Format
	paths   []string
	err     error
}

// table writes CSV. Users' text must have passed through [textCell].
func (f *reportFolder) table(name string, lines iter.Seq[[]string]) {
	f.write(name, func(w io.Writer) error {
		table := csv.NewWriter(w)
		for line := range lines {
			if err := table.Write(line); err != nil {
				return err
			}
		}
		table.Flush()
		return table.Error()
	})
}

// figure writes a plot in each format that was asked for. Its name has no extension.
func (f *reportFolder) figure(name string, figure chart.Figure) {
	for _, format := range f.formats {
		f.write(name+"."+string(format), func(w io.Writer) error { return figure.Write(w, format) })
	}
}

func (f *reportFolder) write(name string, contents func(io.Writer) error) {
	if f.err != nil {
		return
	}
	path := filepath.Join(f.dir, name)
	if f.err = files.Write(path, files.Options{Force: true}, contents); f.err == nil {
		f.paths = append(f.paths, path)
	}
}
