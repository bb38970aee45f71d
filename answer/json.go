package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/quietplant/quietplant/csp"
)

// maxOccurrences keeps the sum over any answer within an int64.
const maxOccurrences = math.MaxInt32

// document is a SampleSet as dimod serialises it, or any object with a solution, such as a key.
type document struct {
	Solution csp.Assignment `json:"solution"`

	Type    string            `json:"type"`
	Packed  *bool             `json:"sample_packed"` // old schemas always pack, and do not say so
	Labels  []json.RawMessage `json:"variable_labels"`
	Samples struct {
		Data [][]float64 `json:"data"`
	} `json:"sample_data"`
	Vectors struct {
		Occurrences struct {
			Data []float64 `json:"data"`
		} `json:"num_occurrences"`
	} `json:"vectors"`
}

// readJSON reads each object that starts a line.
func readJSON(p *parser) error {
	number := 1
	for text := p.text; text != ""; {
		end := strings.IndexByte(text, '\n') + 1
		if end == 0 {
			end = len(text)
		}
		if strings.HasPrefix(strings.TrimLeft(text[:end], " \t"), "{") {
			var d document
			decoder := json.NewDecoder(strings.NewReader(text))
			if err := decoder.Decode(&d); err != nil {
				return p.errorAt(number, "the JSON that starts here is damaged or cut short: %w", err)
			}
			if err := d.read(p, number); err != nil {
				return p.errorAt(number, "%w", err)
			}
			end = int(decoder.InputOffset())
		}
		number, text = number+strings.Count(text[:end], "\n"), text[end:]
	}
	return nil
}

func (d *document) read(p *parser, line int) error {
	if d.Samples.Data == nil && d.Type != "sampleset" {
		if d.Solution != nil {
			p.setRow(line, d.Solution)
		}
		return nil
	}
	variables, err := d.variables()
	if err != nil {
		return err
	}
	occurrences := d.Vectors.Occurrences.Data
	if len(occurrences) != len(d.Samples.Data) {
		return fmt.Errorf("the SampleSet has %d rows and %d num_occurrences", len(d.Samples.Data), len(occurrences))
	}
	for r, data := range d.Samples.Data {
		count := occurrences[r]
		if count < 1 || count > maxOccurrences || count != math.Trunc(count) {
			return fmt.Errorf("row %d has num_occurrences %v", r+1, count)
		}
		p.open(line)
		p.model.occurrences = int(count)
		if err := d.readRow(p, line, variables, data); err != nil {
			return fmt.Errorf("row %d: %w", r+1, err)
		}
		p.close()
	}
	return nil
}

// variables gives the number of each column's variable.
func (d *document) variables() ([]int, error) {
	variables := make([]int, len(d.Labels))
	for column, label := range d.Labels {
		variable, ok := integer(strings.TrimPrefix(strings.Trim(string(label), `"`), "x"))
		if !ok || variable < 1 {
			return nil, fmt.Errorf("the label %.40s is not a variable; they count from 1", label)
		}
		variables[column] = variable
	}
	return variables, nil
}

func (d *document) readRow(p *parser, line int, variables []int, data []float64) error {
	const wordBits = 32
	packed, length := d.Packed == nil || *d.Packed, len(variables)
	if packed {
		length = (length + wordBits - 1) / wordBits
	}
	if len(data) != length {
		return fmt.Errorf("it has %d numbers, and %d labels need %d", len(data), len(variables), length)
	}
	for column, variable := range variables {
		switch {
		case packed:
			word := data[column/wordBits]
			if word < 0 || word > math.MaxUint32 || word != math.Trunc(word) {
				return errors.New("its packed bits are not 32-bit words")
			}
			p.set(line, variable, uint32(word)>>(column%wordBits)&1 == 1)
		case data[column] == -1:
			p.set(line, variable, false)
		default:
			p.setNumber(line, variable, data[column])
		}
	}
	return nil
}
