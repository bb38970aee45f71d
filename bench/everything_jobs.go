//go:build unix

package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/quietplant/quietplant/certify"
)

const everythingDraw = "generate RULE --degrees DEGREES -n SIZE --seed SEED"

// drawn is the set-up that makes an instance in the format.
func drawn(extension string, more ...string) []string {
	return append([]string{everythingDraw + " -o @in." + extension}, more...)
}

// tenfold gives the sizes of a job whose work is linear in its size.
func tenfold(usual int) [3]int { return [3]int{max(1, usual/100), usual, 10 * usual} }

// searchSizes gives the sizes at which the estimated cost of a count goes up tenfold.
func searchSizes(p planted) (sizes [3]int) {
	for i, seconds := range []float64{0.01, 0.1, 1} {
		n, err := certify.LargestN(context.Background(), p.spec(1000), seconds)
		check(err)
		sizes[i] = n
	}
	return sizes
}

// everythingJobs keeps to ensembles that the other groups leave out, as the code was tuned on theirs.
func everythingJobs(l *lab) []job {
	return slices.Concat(fileJobs(), searchJobs(), interruptedJobs(l), studyJobs())
}

func fileJobs() []job {
	p, easy, sizes := planted{"3-in-7", "5"}, planted{"3-in-7", "9"}, tenfold(70_000)
	jobs := []job{
		{
			planted: p, sizes: tenfold(280_000), line: everythingDraw + " -o @out",
			peerName: "plain.c", peer: "sh plain gen 3 7 5 SIZE 1 > @peer",
		},
		{planted: planted{"5-in-10", "poisson:6.3"}, sizes: tenfold(200_000), line: everythingDraw + " -o @out"},
		{planted: p, sizes: tenfold(280_000), line: "call ensemble.Generate"},
		{
			planted: p, sizes: tenfold(300), unit: "files",
			line: "generate RULE --degrees DEGREES -n 140 --count SIZE --seed SEED -o @out",
		},
		{planted: p, sizes: [3]int{140, 70_000, 700_000}, setUp: drawn("occ"), line: "inspect @in.occ"},
		{planted: p, sizes: sizes, setUp: drawn("occ"), line: "call format.ReadFile"},
		{planted: p, sizes: sizes, setUp: drawn("occ"), line: "call format.Write"},
		{
			planted: p, sizes: tenfold(7000), setUp: drawn("cnf"), line: "convert @in.cnf @out.occ",
			peer: "sh cat @in.cnf > @peer",
		},
	}
	for out := range strings.FieldsSeq("cnf xnf opb lp smt2 mzn bqm.json coo occ.gz occ.zst occ.xz") {
		jobs = append(jobs, job{
			planted: p, sizes: tenfold(14_000), setUp: drawn("occ"), line: "convert @in.occ @out." + out,
			peer: "sh cat @out." + out + " > @peer",
		})
	}
	const answer = "sh quietplant solve @in.occ > @answer"
	return append(jobs,
		job{planted: easy, sizes: tenfold(14_000), setUp: drawn("occ", answer), line: "verify @in.occ @answer"},
		job{
			planted: easy, sizes: tenfold(2800), setUp: drawn("occ", answer, "convert @in.occ @in.cnf"),
			line: "verify @in.cnf @answer",
		},
		job{planted: easy, sizes: tenfold(14_000), setUp: drawn("occ", answer), line: "call answer.Verify"})
}

func searchJobs() []job {
	var jobs []job
	add := func(p planted, sizes [3]int, lines ...string) {
		for _, line := range lines {
			jobs = append(jobs, job{planted: p, sizes: sizes, setUp: drawn("occ"), line: line})
		}
	}
	for _, p := range []planted{{"2-in-6", "4"}, {"1-or-5-in-7", "4"}} {
		jobs = append(jobs, job{
			planted: p, sizes: searchSizes(p), setUp: drawn("occ", "convert @in.occ @in.cnf"), line: "count @in.occ",
			peerName: "clasp", peer: "sh clasp -n0 -q @in.cnf",
		})
	}
	hard := planted{"2-in-7", "4"}
	add(hard, searchSizes(hard), "solve @in.occ", "call exact.Count", everythingDraw+" --unique -o @out",
		"call certify.Generate")
	add(hard, tenfold(14_000), "call exact.Estimate")
	jobs = append(jobs, job{
		planted: hard, sizes: tenfold(35_000), setUp: drawn("occ"),
		line:     "solve @in.occ --method bp --max-sweeps 100 --tolerance 0 --marginals @out.csv",
		peerName: "plain.c", peer: "sh plain bp @in.occ 100",
	})
	add(hard, tenfold(35_000), "call bp.Run")
	add(hard, tenfold(14_000), "call walk.Search", "solve @in.occ --method walk --max-sweeps 20")
	add(planted{"3-in-7", "9"}, tenfold(14_000), "solve @in.occ", "call solve.Solve")
	add(planted{"5-in-10", "poisson:2.7"}, tenfold(14_000), "solve @in.occ", "solve @in.occ --method reinforce")
	for _, line := range []string{"gap @in.occ", "call quantum.Gap"} {
		jobs = append(jobs, job{
			planted: planted{"2-in-6", "4"}, sizes: [3]int{12, 15, 18}, setUp: drawn("occ --unique"), line: line,
		})
	}
	return jobs
}

func interruptedJobs(l *lab) (jobs []job) {
	for _, line := range []string{"solve @in.occ", "count @in.occ", "convert @in.occ @out.cnf.xz"} {
		jobs = append(jobs, job{
			planted: planted{"2-in-7", "4"}, sizes: tenfold(140_000), setUp: drawn("occ"), line: line,
			interrupt: time.Duration(l.size(500, 100)) * time.Millisecond,
		})
	}
	return jobs
}

func studyJobs() []job {
	const sweep = "sweep RULE --degrees DEGREES -n 42 --measure count --trials SIZE --seed SEED -o @out"
	p, k := planted{"2-in-7", "4"}, [3]int{7, 13, 31}
	return []job{
		{sizes: k, unit: "K", line: "phases 3-in-SIZE"},
		{sizes: k, unit: "K", line: "phases 3-in-SIZE --plot @out.png"},
		{sizes: [3]int{5, 10, 14}, unit: "K", line: "problems --max-k SIZE"},
		{sizes: k, unit: "K", line: "call theory.Phases"},
		{sizes: k, unit: "K", line: "call theory.Assess"},
		{planted: p, sizes: tenfold(1000), unit: "messages", line: "call theory.Reconstruct"},
		{planted: p, sizes: tenfold(300), unit: "trials", line: sweep},
		{planted: p, sizes: tenfold(300), unit: "trials", line: "call experiment.Run"},
		{planted: p, sizes: tenfold(300), unit: "trials", setUp: []string{sweep}, line: "report @out"},
		{
			planted: p, sizes: tenfold(20), unit: "files",
			line: "suite RULE --degrees DEGREES -n 70 --count SIZE --seed SEED -o @out",
		},
		{planted: p, sizes: tenfold(20), unit: "files", line: "call suite.Run"},
		{sizes: [3]int{1, 3, 30}, unit: "trials", line: "reproduce fig4 --trials SIZE --seed SEED -o @out"},
	}
}
