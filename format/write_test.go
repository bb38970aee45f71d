package format_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
)

func TestNumbersOfEveryLength(t *testing.T) {
	rng, legs, want := seeded(1), []int32{}, ""
	for power := int32(1); power <= 100_000_000; power *= 10 {
		for _, v := range []int32{power, power + 1, min(10*power-1, csp.MaxN), power + rng.Int32N(3*power)} {
			legs, want = append(legs, v-1), want+fmt.Sprintf("%d 0\n", v)
		}
	}
	in, _ := csp.NewInstance(csp.MustParseRule("01"), csp.MaxN, legs)
	text := written(t, in, format.Occ, format.Options{})
	if !strings.HasSuffix(text, " 01\n"+want) {
		t.Fatalf("got\n%s\nwant\n%s", text, want)
	}
	mustReadAs(t, text, in)
}

func TestThreadsDoNotChangeTheText(t *testing.T) {
	in := large(rounds(40_000))
	for _, f := range format.All() {
		var shares []float64
		one := written(t, in, f, format.Options{Threads: 1})
		many := written(t, in, f, format.Options{Threads: 5, Progress: func(s float64) { shares = append(shares, s) }})
		if one != many {
			t.Errorf("%s differs", f)
		}
		if !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
			t.Errorf("%s: progress %v", f, shares)
		}
		if f.Readable() {
			mustReadAs(t, many, in)
		}
	}
}

func TestMemoryDoesNotGrowWithTheText(t *testing.T) {
	in := random(1, "4-in-8", 200, rounds(10_000)) // 25 MB as CNF
	size := allocated(func() {
		r, w := io.Pipe()
		go func() { w.CloseWithError(format.Write(t.Context(), w, in, format.CNF, format.Options{Threads: 2})) }()
		if file, err := format.Read(r, "in"); err != nil || !same(file.Instance, in) {
			t.Error("the instance changed:", err)
		}
	})
	if size > 6<<20 {
		t.Errorf("writing and reading allocated %d bytes", size)
	}
}

type failAfter struct{ writes int }

var errFull = errors.New("full")

func (f *failAfter) Write(p []byte) (int, error) {
	if f.writes--; f.writes < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestWritingStopsAtTheFirstError(t *testing.T) {
	w := &failAfter{2}
	err := format.Write(t.Context(), w, large(10_000), format.CNF, format.Options{Threads: 4})
	if !errors.Is(err, errFull) || w.writes != -1 {
		t.Errorf("%v, and %d writes after it", err, -1-w.writes)
	}
}

func TestCancellingLeavesNoFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dir := t.TempDir()
	err := format.WriteFile(ctx, filepath.Join(dir, "a.cnf.zst"), large(10_000), format.CNF,
		format.Options{Progress: func(share float64) {
			if share > 0.1 {
				cancel()
			}
		}})
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("%v, leaving %v", err, left)
	}
}

func TestRefusals(t *testing.T) {
	in, x := planted(seeded(1), csp.MustParseRule("1-in-3"), 9, 6)
	for _, c := range []struct {
		format  format.Format
		options format.Options
		want    string
	}{
		{format.Occ, format.Options{Exclude: x}, "occ cannot express"},
		{format.BQM, format.Options{Exclude: x}, "bqm cannot express"},
		{format.COO, format.Options{Exclude: x}, "coo cannot express"},
		{format.CNF, format.Options{Exclude: x.Complement()}, "not a solution"},
		{format.CNF, format.Options{Ising: true}, "bqm or coo"},
		{format.LP, format.Options{CompetitionHeader: true}, "belongs to opb"},
		{"wcnf", format.Options{}, "no format"},
	} {
		err := format.Write(t.Context(), &failAfter{}, in, c.format, c.options)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSizeLimits(t *testing.T) {
	for rule, want := range map[string]string{"2-in-4": "<nil>", "5-in-10": "limit is 250 GB", "16-in-32": "auxiliary"} {
		err := format.Check(csp.MustParseRule(rule), 100_000_000, 50_000_000, format.CNF, format.Options{})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", rule, err)
		}
	}
}

func TestCompetitionHeader(t *testing.T) {
	in := random(1, "2-or-4-in-6", 9, 3)
	text := written(t, in, format.OPB, format.Options{CompetitionHeader: true})
	// A row's weights are six 1s and a 2, and its bound is 2: their sum of 10 takes 4 bits.
	if !strings.HasPrefix(text, "* #variable= 12 #constraint= 3 #equal= 3 intsize= 4\n") {
		t.Errorf("%.100q", text)
	}
	mustReadAs(t, text, in)
}

func TestNamesOfFormats(t *testing.T) {
	for _, f := range format.All() {
		byName, _ := format.Parse(strings.ToUpper(string(f)))
		byPath, _ := format.ForPath("a.cnf/b" + strings.ToUpper(f.Extension()) + ".xz")
		if byName != f || byPath != f {
			t.Errorf("%s: %q by name, %q by path", f, byName, byPath)
		}
	}
	for _, path := range []string{"a.json", "a.gz", "cnf", "a.cnf.bz2"} {
		if f, err := format.ForPath(path); err == nil {
			t.Errorf("%s is %s", path, f)
		}
	}
}
