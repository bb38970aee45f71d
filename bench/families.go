//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/calibrate"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/theory"
)

func init() { groups["families"] = benchFamilies }

// hardFamilies are the rules of the paper's Tables 3 and 4 that have a hard regular degree with a single solution,
// and then the smallest rules that imply no linear equation.
var hardFamilies = []string{
	"2-in-4", "3-in-6", "4-in-8", "5-in-10", "6-in-12", "1-in-4", "1-in-5", "1-in-6", "2-in-5", "2-in-6",
	"010010", "0100010", "000101000", "010010010", "01001010", "001001010", "001010010",
}

// family is a source of CNF files at any size.
type family struct {
	name, degree, shortcut string
	search                 calibrate.Search
	write                  func(w io.Writer, n int, seed string)
	runs, timeouts         int
	longest                float64
}

// benchFamilies fits each family with the search of the suite command, in about eleven minutes.
func benchFamilies(l *lab) {
	target := float64(l.size(10_000, 50)) / 1000
	budget := 7.5 * target
	var families []*family
	for _, name := range hardFamilies[:l.size(len(hardFamilies), 2)] {
		families = append(families, plantedFamily(csp.MustParseRule(name)))
	}
	families = append(families, threeSATFamily())
	inPairs(len(families), func(i int) { families[i].calibrate(l, target, budget) })

	table(fmt.Sprintf("Where CaDiCaL's median time passes %v s", target), "Family", "Degree", "Linear shortcut", "N",
		"CNF variables", "Clauses", "N per doubling", "Runs (timeouts)", "Longest solved, s")
	for _, f := range families {
		n := f.search.Size(target)
		var text strings.Builder
		f.write(&text, n, l.seed("families size"))
		header, err := format.NewClauseReader(strings.NewReader(text.String()), f.name)
		check(err)
		row(f.name, f.degree, f.shortcut, strconv.Itoa(n), strconv.Itoa(header.Variables), strconv.Itoa(header.Clauses),
			fmt.Sprintf("%.0f", f.search.Doubling()), fmt.Sprintf("%d (%d)", f.runs, f.timeouts), figure(f.longest))
	}
	fmt.Printf("\nN is the possible size nearest to where the fitted median is %v s. The fit is that of `suite`, "+
		"from %v s of runs a family, most of them shorter than the target, with timeouts as lower bounds; "+
		"it may be off by one doubling. Two families ran at a time. "+
		"Planted instances were not filtered for uniqueness, and "+
		"3-SAT includes its unsatisfiable half. CaDiCaL is %s.\n", target, budget, cadicalVersion(l))
}

func cadicalVersion(l *lab) string { return strings.TrimSpace(l.run("cadical", "--version").stdout) }

func (f *family) calibrate(l *lab, target, budget float64) {
	f.search.Target = target
	for n, limit, ok := f.search.Next(); ok && f.search.Spent() < budget; n, limit, ok = f.search.Next() {
		path := l.path(f.name + ".cnf")
		file, err := os.Create(path)
		check(err)
		f.write(file, n, l.seed("families "+f.name, f.runs))
		check(file.Close())
		limit = min(limit, budget-f.search.Spent())
		run := l.runFor(time.Duration(max(limit, 0.1)*float64(time.Second)), "cadical", "-q", "-n", path)
		f.search.Add(calibrate.Run{N: n, Seconds: run.seconds, Solved: !run.timedOut})
		f.search.Charge(run.seconds)
		if f.runs++; run.timedOut {
			f.timeouts++
		} else {
			f.longest = max(f.longest, run.seconds)
		}
	}
}

func plantedFamily(rule csp.Rule) *family {
	degree, err := theory.DefaultDegree(rule)
	check(err)
	degrees, err := theory.Regular(degree)
	check(err)
	spec := ensemble.Spec{Rule: rule, Degrees: degrees}
	shortcut := map[int]string{0: "over the integers", 1: "none"}[rule.Modulus()]
	if shortcut == "" {
		shortcut = fmt.Sprint("modulo ", rule.Modulus())
	}
	return &family{
		name: rule.String(), degree: strconv.Itoa(degree), shortcut: shortcut, search: calibrate.For(spec),
		write: func(w io.Writer, n int, seed string) {
			spec.N = n
			in, _, err := ensemble.Generate(context.Background(), spec, seed, 1)
			check(err)
			check(format.Write(context.Background(), w, in, format.CNF, format.Options{Threads: 1}))
		},
	}
}

func threeSATFamily() *family {
	const ratio = 4.26
	return &family{
		name: "uniform random 3-SAT at 4.26", degree: "", shortcut: "none",
		search: calibrate.Search{Smallest: 50, Nearest: func(n float64) int { return int(math.Round(n)) }},
		write: func(w io.Writer, n int, seed string) {
			rng, clauses := rand.New(random.Stream(seed, "3-SAT")), int(math.Round(ratio*float64(n)))
			text := fmt.Appendf(nil, "p cnf %d %d\n", n, clauses)
			for range clauses {
				for _, v := range rng.Perm(n)[:3] {
					text = fmt.Appendf(text, "%d ", (v+1)*(2*rng.IntN(2)-1))
				}
				text = append(text, "0\n"...)
			}
			_, err := w.Write(text)
			check(err)
		},
	}
}
