//go:build unix

package main

import (
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/theory"
)

func init() {
	groups["certify"] = func(l *lab) { exactAgainstPeers(l, true) }
	groups["find"] = func(l *lab) { exactAgainstPeers(l, false) }
}

// exactFamily has the sizes at which the best peer needs 5 to 30 s to prove uniqueness, and to find a solution.
type exactFamily struct {
	rule, graph, degree string
	certifyN, findN     int
}

var exactFamilies = []exactFamily{
	{"2-in-4", "--degree", "3", 200, 248},
	{"2-in-4", "--poisson", "3.0", 330, 380},
	{"3-in-6", "--degree", "4", 120, 132},
	{"4-in-8", "--degree", "5", 96, 112},
	{"1-in-5", "--degree", "3", 280, 310},
	{"2-in-5", "--degree", "4", 200, 230},
	{"01001010", "--degree", "6", 56, 63},
}

// exactFamilies lists those that the flag -family lets through.
func (l *lab) exactFamilies() []exactFamily {
	return slices.DeleteFunc(slices.Clone(exactFamilies), func(f exactFamily) bool {
		return !strings.Contains(f.String(), l.family)
	})
}

func (f exactFamily) String() string { return fmt.Sprintf("%s, %s %s", f.rule, f.graph[2:], f.degree) }

// possible is the least size from n on that the family has.
func (f exactFamily) possible(n int) int {
	degrees, err := theory.ParseDegrees(f.degree + ":1")
	if f.graph == "--poisson" {
		mean, _ := strconv.ParseFloat(f.degree, 64)
		degrees, err = theory.Poisson(mean)
	}
	check(err)
	_, n = ensemble.Spec{Rule: csp.MustParseRule(f.rule), N: n, Degrees: degrees}.Nearest()
	return n
}

func (f exactFamily) generate(l *lab, n, trial int, more ...string) string {
	path := l.path("exact.occ")
	l.run(append([]string{
		l.quietplant, "generate", f.rule, f.graph, f.degree, "-n", strconv.Itoa(n),
		"--seed", l.seed(f.String(), n, trial), "-f", "-o", path,
	}, more...)...)
	return path
}

// exactAgainstPeers times whole processes on certified instances.
func exactAgainstPeers(l *lab, certifying bool) {
	title, ours, seeds := "Finding a solution", []string{"solve", "--method", "exact"}, l.size(5, 1)
	if certifying {
		title, ours, seeds = "Proving uniqueness", []string{"count"}, l.size(3, 1)
	}
	table(fmt.Sprintf("%s (medians of %d instances)", title, seeds),
		"Family", "N", "Fastest peer", "Peer, s", "One thread, ms", "Ratio", "All cores, ms", "Ratio")
	var ratios [2][]float64
	for _, f := range l.exactFamilies() {
		n := f.findN
		if certifying {
			n = f.certifyN
		}
		n = f.possible(l.size(n, n/3))
		var name string
		var winners []string
		var peer, one, all []float64
		for trial := range seeds {
			path := f.generate(l, n, trial, "--unique")
			var seconds float64
			name, seconds = fastestPeer(exactPeers(l, path, csp.MustParseRule(f.rule), certifying), name)
			winners, peer = append(winners, name), append(peer, seconds)
			command := slices.Concat([]string{l.quietplant}, ours, []string{path})
			one, all = append(one, l.run(append(command, "--threads", "1")...).seconds), append(all, l.run(command...).seconds)
			log.Printf("%v, N = %d: %s %.2f s, ours %.3f s and %.3f s", f, n, name, seconds, one[trial], all[trial])
		}
		slices.Sort(winners)
		cells := []string{f.String(), strconv.Itoa(n), strings.Join(slices.Compact(winners), ", "), figure(median(peer))}
		for i, seconds := range []float64{median(one), median(all)} {
			ratios[i] = append(ratios[i], median(peer)/seconds)
			cells = append(cells, figure(1000*seconds), figure(median(peer)/seconds)+"×")
		}
		row(cells...)
	}
	mean := func(i int) string { return figure(stat.GeometricMean(ratios[i], nil)) + "×" }
	row("Geometric mean", "", "", "", "", mean(0), "", mean(1))
}
