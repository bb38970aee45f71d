package paper_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/experiment/paper"
)

func Example() {
	dir, _ := os.MkdirTemp("", "paper")
	defer func() { _ = os.RemoveAll(dir) }()
	result, _ := paper.Reproduce(context.Background(), dir, paper.Table4, paper.Options{})
	fmt.Println(strings.Join(strings.Split(result.Text, "\n")[2:6], "\n"))
	// Output:
	// | A       | L_s   | L_l       |
	// |---------|-------|-----------|
	// | 0100    | 3 (3) | 3* (3*)   |
	// | 01000   | 3 (3) | 4* (4*)   |
}

// reproduce returns the rows of the item's CSV, without the heading.
func reproduce(t *testing.T, dir string, item paper.Item, trials int) [][]string {
	t.Helper()
	if _, err := paper.Reproduce(t.Context(), dir, item, paper.Options{Trials: trials}); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(dir, string(item)+".csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestEveryThresholdAgreesButTheMisprint(t *testing.T) {
	var differences []string
	entries := 0
	for _, item := range []paper.Item{paper.Table3, paper.Table4} {
		for _, row := range reproduce(t, t.TempDir(), item, 0) {
			for _, cell := range row[1:] {
				if entries++; strings.Contains(cell, "≠") {
					differences = append(differences, row[0]+" "+cell)
				}
			}
		}
	}
	if entries != 12*8+11*2 || !slices.Equal(differences, []string{"5-in-10 4.737 (4.794) ≠"}) {
		t.Errorf("%d entries, with the differences %q", entries, differences)
	}
}

func TestMeasuredPhasesAreThePapers(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	dir := t.TempDir()
	for item, want := range map[paper.Item][]string{
		paper.Table1: {
			"converges,converges,converges,does not", "uniform,uniform,uniform,×", "exponential,exponential,none,none",
			"easy,hard,×,×", "not possible,possible,×,×",
		},
		paper.Table2: {
			"converges,converges,converges,converges", "uniform,uniform,uniform,planted",
			"converges,converges,converges,converges", "uniform,planted,planted,planted",
			"exponential,exponential,one/two,one/two", "easy,hard,hard,easy", "not possible,possible,possible,possible",
			"not possible,not possible,not possible,possible",
		},
	} {
		var got []string
		for _, row := range reproduce(t, dir, item, 1) {
			for i, cell := range row {
				row[i], _, _ = strings.Cut(cell, " (")
			}
			got = append(got, strings.Join(row[1:], ","))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n%s", item, strings.Join(got, "\n"))
		}
	}
}

func TestFigures(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	for item, points := range map[paper.Item][]struct {
		series, x string
		y, within float64
	}{
		paper.Fig2: {{"3-in-6, eq. 19", "0.5", 0, 1e-9}, {"2-in-4, true", "1", 0, 1e-9}},
		paper.Fig3: {{"L = 5, true", "0.5", math.Ln2 + 5.0/8*math.Log(70.0/256), 1e-6}},
		paper.Fig4: {{"N → ∞", "3.6", 0.953, 0.001}, {"N = 100", "2.6", 0, 0.25}, {"N = 150", "3.6", 1, 0.25}},
		paper.Fig5: {{"N = 2000", "3.2", 0, 0}, {"N = 2000", "4", 1, 0}},
	} {
		rows := reproduce(t, t.TempDir(), item, 5)
		for _, p := range points {
			at := slices.IndexFunc(rows, func(row []string) bool { return row[1] == p.series && row[2] == p.x })
			if at < 0 {
				t.Fatalf("%s lacks %v", item, p)
			}
			if y, err := strconv.ParseFloat(rows[at][3], 64); err != nil || math.Abs(y-p.y) > p.within {
				t.Errorf("%s: %v, want %v", item, rows[at], p)
			}
		}
	}
}

func TestInterruptionWritesNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, item := range []paper.Item{paper.Table1, paper.Table2, paper.Fig4, paper.Fig5} {
		result, err := paper.Reproduce(ctx, t.TempDir(), item, paper.Options{})
		if !errors.Is(err, context.Canceled) || len(result.Paths) > 0 {
			t.Errorf("%s: %v, %v", item, result, err)
		}
	}
}
