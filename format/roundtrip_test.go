package format_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/testenv"
)

var readable = slices.DeleteFunc(format.All(), func(f format.Format) bool { return !f.Readable() })

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func rounds(full int) int {
	if testing.Short() {
		return max(1, full/10)
	}
	return full
}

func random(seed uint64, rule string, n, m int) *csp.Instance {
	return testenv.RandomInstance(seeded(seed), csp.MustParseRule(rule), n, m)
}

func written(tb testing.TB, in *csp.Instance, f format.Format, options format.Options) string {
	tb.Helper()
	var text bytes.Buffer
	if err := format.Write(tb.Context(), &text, in, f, options); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

func read(text string) (*format.File, error) { return format.Read(strings.NewReader(text), "in") }

func same(a, b *csp.Instance) bool {
	return a.Rule() == b.Rule() && a.N() == b.N() && slices.Equal(a.Legs(), b.Legs())
}

func mustReadAs(t *testing.T, text string, want *csp.Instance) *format.File {
	t.Helper()
	file, err := read(text)
	if err != nil {
		t.Fatalf("%v: %v in\n%.300s", want.Rule(), err, text)
	}
	if got := file.Instance; !same(got, want) {
		t.Fatalf("read %v with N=%d, M=%d for %v with N=%d, M=%d in\n%.300s",
			got.Rule(), got.N(), got.M(), want.Rule(), want.N(), want.M(), text)
	}
	return file
}

// restrictive draws a rule that forbids something, as any other leaves no clause to read back.
func restrictive(rng *rand.Rand, k int) csp.Rule {
	for {
		if rule := testenv.RandomRule(rng, k); len(rule.Sums()) <= k {
			return rule
		}
	}
}

func TestRoundTrip(t *testing.T) {
	rng := seeded(1)
	for round := range rounds(96) {
		rule := restrictive(rng, 1+round%csp.MaxK)
		in := testenv.RandomInstance(rng, rule, rule.K()+rng.IntN(120), rng.IntN(7))
		for _, f := range readable {
			ising := f == format.BQM && round%3 == 0
			file := mustReadAs(t, written(t, in, f, format.Options{Ising: ising}), in)
			if file.Variables != f.Variables(in) || file.Ising != ising || file.Format != f && f != format.XNF {
				t.Fatalf("%v as %s was read as %+v", rule, f, file)
			}
		}
	}
}

func TestCommentsAreNeitherNeededNorTrusted(t *testing.T) {
	comment := regexp.MustCompile(`(?m)^[c*] (quietplant|variables).*\n`)
	rules := []string{"2-in-4", "1-in-3", "odd-in-4", "even-in-13", "2-or-4-in-6", "01001010", "0111", "5-in-10",
		"1-in-32", "6-in-12", "2-or-5-or-9-in-14", "0-or-7-or-16-in-16", "16-in-32"}
	for _, rule := range rules[:max(4, rounds(len(rules)))] {
		in := random(2, rule, 50, 9)
		for _, f := range []format.Format{format.CNF, format.XNF, format.OPB} {
			text := written(t, in, f, format.Options{})
			mustReadAs(t, comment.ReplaceAllString(text, ""), in)
			mustReadAs(t, strings.Replace(text, "rule "+in.Rule().Vector(), "rule 01000", 1), in)
		}
	}
}

// The clauses of "at least 2 of 5" are also five constraints of "at least 1 of 4".
func TestTheWidestRuleIsGuessed(t *testing.T) {
	in := random(2, "001111", 50, 1000)
	_, text, _ := strings.Cut(written(t, in, format.CNF, format.Options{}), "\n")
	mustReadAs(t, text, in)
}

// planted returns a small instance with one of its solutions.
func planted(rng *rand.Rand, rule csp.Rule, n, m int) (*csp.Instance, csp.Assignment) {
	x := make(csp.Assignment, n)
	sums := rule.Sums()
	for _, v := range rng.Perm(n)[:sums[rng.IntN(len(sums))]+(n-rule.K())/2] {
		x[v] = true
	}
	var legs []int32
	for len(legs) < m*rule.K() {
		if one := testenv.RandomInstance(rng, rule, n, 1); csp.Check(one, x) == nil {
			legs = append(legs, one.Legs()...)
		}
	}
	in, _ := csp.NewInstance(rule, n, legs)
	return in, x
}

func TestTwinIsNotThePlainInstance(t *testing.T) {
	for _, rule := range []string{"2-in-4", "1-in-3", "odd-in-4", "2-or-4-in-6", "01001010", "6-in-12"} {
		for _, n := range []int{16, 300} {
			in, x := planted(seeded(3), csp.MustParseRule(rule), n, 12)
			for _, f := range []format.Format{format.CNF, format.XNF, format.OPB} {
				_, err := read(written(t, in, f, format.Options{Exclude: x}))
				twin, ok := errors.AsType[*format.TwinError](err)
				if !ok || !errors.Is(err, format.ErrForeign) {
					t.Fatalf("%s as %s: %v", rule, f, err)
				}
				if !same(twin.Plain.Instance, in) || !slices.Equal(twin.Excluded[0], x) ||
					(len(twin.Excluded) == 2) != in.Rule().Symmetric() {
					t.Fatalf("%s as %s: wrong twin %v", rule, f, twin.Excluded)
				}
			}
		}
	}
}

// Whatever is read from an edited file must be the instance that writes that very file.
func TestEditsAreNeverOverlooked(t *testing.T) {
	rng, number, refused := seeded(4), regexp.MustCompile(`-?\d+`), 0
	comment := regexp.MustCompile(`(?m)^[c*] (quietplant|variables).*\n|"(quietplant_format|ground_energy)": \d+, ?\n?` +
		`|"(version|index_type|bias_type|num_variables)": [^,]+,`)
	rules := []string{"2-in-4", "01001010", "odd-in-11", "6-in-12"}
	for _, rule := range rules[:rounds(len(rules))] {
		for _, f := range readable {
			text := comment.ReplaceAllString(written(t, random(5, rule, 20, 3), f, format.Options{}), "")
			spans := number.FindAllStringIndex(text, -1)
			for range 6 {
				span := spans[rng.IntN(len(spans))]
				edited := text[:span[0]] + []string{"1", "-2", "3", "7", "21"}[rng.IntN(5)] + text[span[1]:]
				file, err := read(edited)
				if err != nil {
					refused++
					continue
				}
				again := comment.ReplaceAllString(written(t, file.Instance, f, format.Options{}), "")
				if again != strings.ReplaceAll(edited, "+-", "-") {
					t.Fatalf("%s as %s: the edit at byte %d was overlooked", rule, f, span[0])
				}
			}
		}
	}
	if refused == 0 {
		t.Fatal("no edit was refused")
	}
}
