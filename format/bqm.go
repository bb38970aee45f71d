package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/files"
)

// maxBQMBytes bounds a BQM that is read back, as JSON is read whole.
const maxBQMBytes = 256 << 20

// bqm follows dimod's schema 3.0.0. The couplings alone do not tell the constraints, so "info" lists them.
func (j *job) bqm() document {
	m, digits := j.model(), fourDigits()
	var t template
	for _, slot := range slots(j.rule.K()) {
		t.number(",", slot, "")
	}
	width := 1 + digitCount(j.variables)
	tails := m.column(width, true, func(text []byte, _ int, terms []term) []byte {
		for _, t := range terms {
			text = digits.append(append(text, ','), t.other)
		}
		return text
	})
	heads := m.column(width, false, func(text []byte, v int, terms []term) []byte {
		head := digits.numeral(uint32(v))
		for range terms {
			text = head.appendTo(append(text, ','))
		}
		return text
	})
	weights := m.column(3, false, func(text []byte, _ int, terms []term) []byte {
		for _, t := range terms {
			text = digits.append(append(text, ','), t.weight)
		}
		return text
	})
	fields := section{items: j.variables, itemBytes: 4, print: func(text []byte, from, to int) []byte {
		for v := from; v < to; v++ {
			text = digits.append(append(text, ','), m.fieldOf(v))
		}
		return text
	}}
	return document{
		fixed(fmt.Sprintf(`{"type": "BinaryQuadraticModel", "version": {"bqm_schema": "3.0.0"}, "use_bytes": false,
"index_type": "int32", "bias_type": "float64", "variable_type": %q, "num_variables": %d, "offset": %d,
"info": {"quietplant_format": %d, "rule": %q, "n": %d, "ground_energy": 0,
"constraints": [`, m.vartype(), j.variables, m.constant(), version, j.rule.Vector(), j.n)),
		j.constraints(&t).list(),
		fixed("]},\n\"variable_labels\": ["), numbered(j.variables, ",", "").list(),
		fixed("],\n\"linear_biases\": ["), fields.list(),
		fixed("],\n\"quadratic_tail\": ["), tails.list(),
		fixed("],\n\"quadratic_head\": ["), heads.list(),
		fixed("],\n\"quadratic_biases\": ["), weights.list(),
		fixed("]}\n"),
	}
}

// column prints one of the three arrays of couplings, whose entries have about the given width.
func (m *model) column(width int, named bool, add func(text []byte, v int, terms []term) []byte) section {
	size := m.termsPerVariable() * width
	return section{items: m.variables, itemBytes: size, print: func(text []byte, from, to int) []byte {
		m.couplings(from, to, named, func(v int, terms []term) { text = add(text, v, terms) })
		return text
	}}
}

// serialBQM is what we read of a BQM.
type serialBQM struct {
	Type    string
	Vartype string `json:"variable_type"`
	Offset  float64
	Info    struct {
		Rule        csp.Rule
		N           int
		Constraints []int32
	}
	Labels  []int32   `json:"variable_labels"`
	Fields  []float64 `json:"linear_biases"`
	Heads   []int32   `json:"quadratic_head"`
	Tails   []int32   `json:"quadratic_tail"`
	Weights []float64 `json:"quadratic_biases"`
}

func readBQM(s *scanner) (*File, error) {
	rest := []io.Reader{bytes.NewReader(s.text[s.at:])}
	if s.err == nil {
		rest = append(rest, s.source)
	} else if !errors.Is(s.err, io.EOF) {
		return nil, s.errorAt(0, s.err)
	}
	text, err := files.ReadAll(io.MultiReader(rest...), maxBQMBytes)
	if err != nil {
		return nil, s.errorAt(0, err)
	}
	var b serialBQM
	err = json.Unmarshal(text, &b)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, s.errorAt(s.line+bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n")), err)
	}
	if b.Type != "BinaryQuadraticModel" {
		return nil, s.errorAt(0, errors.New("this JSON is not a BinaryQuadraticModel, so it holds no instance"))
	}
	var file *File
	if err == nil {
		file, err = b.file()
	}
	if err != nil {
		return nil, s.errorAt(0, fmt.Errorf("%w: %w", ErrForeign, err))
	}
	return file, nil
}

// file takes the instance from "info", and accepts it only if it gives exactly the coefficients of the file.
func (b *serialBQM) file() (*File, error) {
	if b.Info.Rule.K() == 0 {
		return nil, errors.New(`its "info" does not list the constraints`)
	}
	if b.Vartype != "BINARY" && b.Vartype != "SPIN" {
		return nil, fmt.Errorf(`its "variable_type" is %.20q, not "BINARY" or "SPIN"`, b.Vartype)
	}
	for i := range b.Info.Constraints {
		b.Info.Constraints[i]--
	}
	in, err := csp.NewInstance(b.Info.Rule, b.Info.N, b.Info.Constraints)
	if err != nil {
		return nil, err
	}
	file := &File{Instance: in, Format: BQM, Variables: BQM.Variables(in), Ising: b.Vartype == "SPIN"}
	j := job{linearEncoding(in.Rule()), Options{Ising: file.Ising}, in, in.N(), in.M(), file.Variables}
	if !b.equals(j.model()) {
		return nil, errors.New(`its coefficients are not those of the constraints in its "info"`)
	}
	return file, nil
}

func (b *serialBQM) equals(m *model) bool {
	if b.Offset != float64(m.constant()) || len(b.Labels) != m.variables ||
		len(b.Fields) != m.variables || len(b.Heads) != len(b.Weights) || len(b.Tails) != len(b.Weights) {
		return false
	}
	same, at := true, 0
	m.couplings(0, m.variables, true, func(v int, terms []term) {
		same = same && int(b.Labels[v]) == v+1 && b.Fields[v] == float64(m.fieldOf(v))
		for _, t := range terms {
			same = same && at < len(b.Weights) &&
				int(b.Heads[at]) == v && int(b.Tails[at]) == t.other && b.Weights[at] == float64(t.weight)
			at++
		}
	})
	return same && at == len(b.Weights)
}
