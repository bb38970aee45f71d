package format_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/quietplant/quietplant/format"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, with) }
	}
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(replace("\n", "\r\n")(text))
			return encoded
		}
	}
	body := regexp.MustCompile(`(?m)^[-+x\d].*$`)
	for _, f := range readable {
		mark := map[bool]string{true: "*", false: "c"}[f == format.OPB]
		variants := map[string]func(string) string{
			"CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "tabs": replace(" ", "\t"),
			"doubled spaces": replace(" ", "  "), "blank lines": replace("\n", " \n\n  "),
			"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
			"BOM":              func(text string) string { return "\ufeff" + text },
			"no final newline": strings.TrimSpace,
		}
		if f != format.BQM {
			variants["comments"] = func(text string) string {
				comment := mark + " p cnf 1 2 é " + strings.Repeat("long ", 100) + "\n"
				return comment + strings.ReplaceAll(text, "\n", "\n"+comment)
			}
			variants["comments at line ends"] = func(text string) string { return body.ReplaceAllString(text, "$0 "+mark+" 1") }
			variants["split lines"] = func(text string) string { return body.ReplaceAllStringFunc(text, replace(" ", "\n")) }
			variants["SATLIB"] = func(text string) string { return text + "%\n0\n\n" }
			variants["upper case"] = strings.ToUpper
			variants["Ctrl-Z"] = func(text string) string { return text + "\x1a" }
		}
		for name, vary := range variants {
			t.Run(string(f)+"/"+name, func(t *testing.T) {
				for _, rule := range []string{"2-in-4", "2-or-4-in-6"} {
					in := random(1, rule, 200, rounds(100))
					mustReadAs(t, vary(written(t, in, f, format.Options{})), in)
				}
			})
		}
	}
}

func TestFaultsAreLocated(t *testing.T) {
	const occ, opb = "p occ 5 2 0100\n", "* #variable= 3 #constraint= 1\n"
	for _, c := range [][2]string{
		{"", "in: the file is empty"},
		{"c nothing\n1 2 3 0\n", "in:2: the header is missing"},
		{"p wcnf 1 1\n", "in:1: the header is missing"},
		{"p occ 5\n1 2 3 0\n", "in:1: the header lacks the number of constraints"},
		{"p occ -5 1 0100\n", `in:1: "-5" in the header is not a number of variables`},
		{"p occ 5 1 0120\n", `in:1: rule "0120"`},
		{"p occ 5 1 1-in-33\n", "K is 33"},
		{"p occ 500000001 1 0100\n", "in:1: 500000001 variables are more than the limit of 500000000"},
		{"p occ 5 2000000000 0100\n", "in:1: 2000000000 constraints of 3 variables are more than the limit"},
		{occ + "1 2 3 0\n", "in:2: the header promises 2 constraints, but there are 1"},
		{occ + "1 2 3 0\n1 2 3 0\n\n1 2 4 0\n", `in:5: the header promises 2 constraints, but "1" follows`},
		{occ + "1 2 3 0\n1 2 3", "in:3: the file is cut short"},
		{occ + "1 2 3 0\r\n1 2 6 0\r\n", "in:3: variable 6 is outside 1..5"},
		{occ + "1 2 3 0\r1 -2 3 0\r", "in:3: variable -2 is outside 1..5"},
		{occ + "1 2 1 0\n1 2 3 0\n", "in:2: variable 1 is repeated"},
		{occ + "1 2 0\n1 2 3 0\n", "in:2: the constraint has 2 variables, and the rule needs 3"},
		{occ + "1 2 3\n1 2 3 0\n", "in:2: the constraint is not closed by 0"},
		{occ + "1 2 3 0\n1,2,3,0\n", `in:3: "1,2,3,0" is not an integer`},
		{occ + "1 2 4294967299 0\n", "in:2: 4294967299 is out of range"},
		{occ + "1 2 3 0\n1 2 4 0\n%\n0\n1\n", "in:6: there is more after the %"},
		{"p cnf 2 1\n1 -3 0\n", "in:2: variable 3 is outside 1..2"},
		{"p cnf 2 2\n1 2 0\n-1", "in:3: the file is cut short"},
		{"p cnf 2 1\n1 1 0\n", "in:2: not an instance as quietplant writes it: variable 1 is repeated"},
		{"p cnf 3 2\n1 2 3 0\n1 -2 0\n", "in:3: not an instance as quietplant writes it"},
		{opb + "+1 x1 +1 x2 = 1", "in:2: the file is cut short"},
		{opb + "+1 x1 +1 x4 = 1 ;", "in:2: variable 4 is outside 1..3"},
		{opb + "+1 x1 +1 x1 = 1 ;", "in:2: not an instance as quietplant writes it: variable 1 is repeated"},
		{opb + "min: +1 x1 ;\n+1 x1 >= 1 ;", `in:2: not an instance as quietplant writes it: "min:"`},
		{"* #variable= many\n", "in:1: the header is not"},
		{"\n{\"type\": \"BinaryQuadraticModel\",\n\"offset\": 1", "in:3: unexpected end of JSON"},
		{`{"type": "SampleSet"}`, "not a BinaryQuadraticModel"},
		{`{"type": "BinaryQuadraticModel", "info": {}}`, "does not list the constraints"},
		{"\x1f\x8b\x08", "in: the .gz data is cut short"},
	} {
		if _, err := read(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestNoPrefixOfAFileIsAnInstance(t *testing.T) {
	for _, f := range readable {
		text := strings.TrimSpace(written(t, random(1, "1-or-2-in-3", 12, 3), f, format.Options{}))
		for end := range len(text) {
			if _, err := read(text[:end]); err == nil {
				t.Fatalf("read %q", text[:end])
			}
		}
	}
}

func TestExportsThatAreNotReadBackSaySo(t *testing.T) {
	for _, f := range []format.Format{format.LP, format.SMT, format.MiniZinc, format.COO} {
		_, err := read(written(t, random(1, "2-in-4", 5, 2), f, format.Options{}))
		if err == nil || !strings.Contains(err.Error(), string(f)+" files are not read back") {
			t.Errorf("%s: %v", f, err)
		}
	}
}

func TestReadErrorsAreNotMistakenForTheEnd(t *testing.T) {
	broken := errors.New("the disk broke")
	for _, f := range readable {
		text := written(t, random(1, "2-in-4", 9, 3), f, format.Options{})
		for _, end := range []int{len(text) / 2, len(text)} {
			_, err := format.Read(io.MultiReader(strings.NewReader(text[:end]), iotest.ErrReader(broken)), "in")
			if !errors.Is(err, broken) {
				t.Errorf("%s, broken at %d: %v", f, end, err)
			}
		}
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAHeaderAloneAllocatesNothing(t *testing.T) {
	for _, text := range []string{
		"p occ 500000000 2000000000 01\n1 0\n", "p cnf 2000000000 2000000000\n1 2 0\n",
		"* #variable= 500000000 #constraint= 2000000000\n+1 x1 = 1 ;\n",
		`{"type": "BinaryQuadraticModel", "info": {"rule": "01", "n": 500000000}}`,
	} {
		var err error
		if size := allocated(func() { _, err = read(text) }); err == nil || size > 1<<20 {
			t.Errorf("%q: %d bytes, %v", text, size, err)
		}
	}
}

type endless byte

func (c endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(c)}, len(p))), nil
}

func TestEndlessInputEnds(t *testing.T) {
	fillers := []endless{0, '1', '0', '-', 'c'}
	if testing.Short() {
		fillers = fillers[:4]
	}
	for _, filler := range fillers {
		if _, err := format.Read(io.MultiReader(strings.NewReader("p occ 5 1 0100\n1 "), filler), "in"); err == nil {
			t.Errorf("read an endless run of %q", filler)
		}
	}
}

// The fixtures are of format 1. Every release must read them, and write them while that is its format.
func TestFixtures(t *testing.T) {
	for _, rule := range []string{"2-in-4", "2-or-5-or-9-in-12", "odd-in-11"} {
		in, err := format.ReadFile("testdata/" + rule + ".occ")
		if err != nil || in.Rule().String() != rule {
			t.Fatal(in, err)
		}
		for _, f := range format.All() {
			stored, err := os.ReadFile("testdata/" + rule + f.Extension())
			if errors.Is(err, os.ErrNotExist) && rule != "2-in-4" && f != format.CNF {
				continue
			}
			if got := written(t, in, f, format.Options{}); got != string(stored) {
				t.Errorf("%s as %s is now\n%s", rule, f, got)
			}
			if f.Readable() {
				mustReadAs(t, string(stored), in)
			}
		}
	}
}
