package format_test

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
)

func addSamples(f *testing.F, formats ...format.Format) {
	for _, rule := range []string{"2-in-4", "1-in-3", "odd-in-3", "0-or-2-or-3-in-3"} {
		in, x := planted(seeded(1), csp.MustParseRule(rule), 7, 2)
		for _, as := range formats {
			text := written(f, in, as, format.Options{Ising: as == format.BQM && rule == "1-in-3"})
			f.Add(text)
			f.Add(strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\r\n"), "quietplant", ""))
			if as != format.Occ && as != format.BQM {
				f.Add(written(f, in, as, format.Options{Exclude: x}))
			}
		}
	}
}

// fuzzRead requires that a fault is located, and that an instance survives being written and read again.
func fuzzRead(f *testing.F) {
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(text)
		if err != nil {
			if _, ok := errors.AsType[*format.ParseError](err); !ok {
				t.Fatalf("%T: %v", err, err)
			}
			return
		}
		in := file.Instance
		if in.N() > 1000 || in.N() == 0 {
			return
		}
		if in.M() > 0 && file.Format.Variables(in) != file.Variables {
			t.Fatalf("%d variables, but the instance has %d", file.Variables, file.Format.Variables(in))
		}
		mustReadAs(t, written(t, in, file.Format, format.Options{Ising: file.Ising}), in)
	})
}

func FuzzOcc(f *testing.F) {
	addSamples(f, format.Occ)
	f.Add("p occ 400000000 1 1-in-2\n123456789\t+5 c split\n0\n%\n0\n")
	fuzzRead(f)
}

func FuzzCNF(f *testing.F) {
	addSamples(f, format.CNF, format.XNF)
	f.Add(written(f, random(1, "odd-in-11", 11, 1), format.CNF, format.Options{}))
	fuzzRead(f)
}

func FuzzOPB(f *testing.F) {
	addSamples(f, format.OPB)
	fuzzRead(f)
}

func FuzzBQM(f *testing.F) {
	addSamples(f, format.BQM)
	fuzzRead(f)
}

// numbers lists the literals of every clause, each clause closed by 0.
func numbers(r io.Reader) ([]int, error) {
	c, err := format.NewClauseReader(r, "in")
	var list []int
	for err == nil {
		var clause format.Clause
		if clause, err = c.Next(); err == nil {
			for _, literal := range clause.Literals {
				list = append(list, int(literal))
			}
			list = append(list, 0)
		}
	}
	if errors.Is(err, io.EOF) {
		return list, nil
	}
	return nil, err
}

// FuzzClauses compares the scanner with itself on a trickle of bytes, and with strconv on files of numbers alone.
func FuzzClauses(f *testing.F) {
	addSamples(f, format.CNF, format.XNF)
	f.Add("p cnf 2147483647 2\n-2147483647 99999999 100000000\t-999999999 0\r\n0\n                ")
	plain := regexp.MustCompile(`^p cnf \d+ \d+\n([-+\d\s]*)$`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := numbers(strings.NewReader(text))
		slow, slowErr := numbers(iotest.OneByteReader(strings.NewReader(text)))
		if !slices.Equal(got, slow) || (err == nil) != (slowErr == nil) || err != nil && err.Error() != slowErr.Error() {
			t.Fatalf("%v, %v at once; %v, %v by the byte", got, err, slow, slowErr)
		}
		if match := plain.FindStringSubmatch(text); match != nil && err == nil {
			var want []int
			for word := range strings.FieldsSeq(match[1]) {
				v, err := strconv.Atoi(word)
				if err != nil {
					t.Fatalf("accepted %q", word)
				}
				want = append(want, v)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
