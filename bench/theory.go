//go:build unix

package main

func init() { groups["theory"] = benchTheory }

// benchTheory times phases on the simplest rule, and on those whose loss of balance takes longest to find.
func benchTheory(l *lab) {
	table("phases, whole process", "Rule", "Graph", "Median ms")
	for _, rule := range []string{"2-in-4", "2-or-5-in-8", "odd-in-16", "even-in-16", "3-or-17-or-20-in-32"} {
		for _, graph := range [][2]string{{"--degree", "3"}, {"--poisson", "1000"}} {
			var times []float64
			for range l.size(21, 1) {
				times = append(times, 1000*l.run(l.quietplant, "phases", rule, graph[0], graph[1]).seconds)
			}
			row(rule, "`"+graph[0]+" "+graph[1]+"`", figure(median(times)))
		}
	}
}
