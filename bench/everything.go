//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

func init() { groups["everything"] = everythingGroup }

// job is a command or a library call, to be measured at three sizes. In its command lines, SIZE, RULE, DEGREES and SEED
// stand for those of the run, and @ for an empty folder. A line starts with one of our commands, with "call" and a name
// in libraryCalls, or with "sh" and a script for the shell, which knows @, SIZE, quietplant and plain.
type job struct {
	planted
	sizes     [3]int        // small, usual, and ten times the usual work
	unit      string        // of the sizes, unless they are numbers of variables
	setUp     []string      // lines that are not measured
	line      string        // the one that is
	interrupt time.Duration // send Ctrl-C after this, and measure the time from then on
	peer      string        // a line for the same job, at the usual size
	peerName  string
}

const everythingLimit = 10 * time.Second // of a peer; our own jobs get three times that

func everythingGroup(l *lab) {
	table("Everything, at a small size, a usual one, and ten times its work (growth is from the second to the third)",
		"Job", "Ensemble", "Sizes", "Time, ms", "CPU at the largest, ms", "CPU growth", "Peak, MB", "Growth",
		"Peer's time ÷ ours, usual size")
	for _, j := range everythingJobs(l) {
		var sizes, times, peaks []string
		var used [3]usage
		peer := ""
		for i, size := range j.sizes[:l.size(3, 1)] {
			if j.unit == "" {
				size = j.spec(size).N
			}
			used[i] = j.measure(l, size)
			if j.peer != "" && i == l.size(1, 0) {
				peer = j.compare(l, size, used[i])
			}
			check(os.RemoveAll(l.path("job")))
			sizes, times = append(sizes, strconv.Itoa(size)), append(times, atLeast(used[i])+figure(1000*used[i].seconds))
			peaks = append(peaks, figure(float64(used[i].peakBytes)/1e6))
		}
		usual, large := used[l.size(1, 0)], used[l.size(2, 0)]
		row(j.name(), strings.TrimSpace(j.rule+" "+j.degrees),
			strings.TrimSpace(strings.Join(sizes, ", ")+" "+j.unit),
			strings.Join(times, ", "), figure(1000*large.cpuSeconds), figure(large.cpuSeconds/usual.cpuSeconds)+"×",
			strings.Join(peaks, ", "), figure(float64(large.peakBytes)/float64(usual.peakBytes))+"×", peer)
	}
}

func atLeast(used usage) string {
	if used.timedOut {
		return "over "
	}
	return ""
}

// name is the line without what all lines have.
func (j job) name() string {
	name := "`" + strings.NewReplacer("call ", "", " RULE", "", " --degrees DEGREES", "", " -n SIZE", "",
		"-in-SIZE", "-in-K", " SIZE", "", " --seed SEED", "", " -o @out", "", " @", " ").Replace(j.line) + "`"
	if j.interrupt > 0 {
		return "Ctrl-C in " + name
	}
	return name
}

func (j job) measure(l *lab, size int) usage {
	check(os.Mkdir(l.path("job"), 0o700))
	for _, line := range j.setUp {
		l.run(j.args(l, line, size)...)
	}
	if j.interrupt > 0 {
		used := l.runUntil(j.interrupt, os.Interrupt, j.args(l, j.line, size)...)
		used.seconds, used.timedOut = max(0, used.seconds-j.interrupt.Seconds()), false
		return used
	}
	used := l.runFor(3*everythingLimit, j.args(l, j.line, size)...)
	if strings.HasPrefix(j.line, "call ") && !used.timedOut {
		_, err := fmt.Sscan(used.stdout, &used.seconds, &used.cpuSeconds)
		check(err)
	}
	if strings.HasPrefix(used.stdout, "s UNKNOWN") && !strings.Contains(j.line, "--max-sweeps") {
		used.timedOut = true // giving up is no solving
	}
	used.stdout = "" // or it would count in the peak of the next process
	return used
}

func (j job) compare(l *lab, size int, ours usage) string {
	theirs := l.runFor(everythingLimit, j.args(l, j.peer, size)...)
	return cmp.Or(j.peerName, "cat") + ": " + atLeast(theirs) + figure(theirs.seconds/ours.seconds)
}

func (j job) args(l *lab, line string, size int) []string {
	seed := l.seed(j.line, size)
	if script, ok := strings.CutPrefix(line, "sh "); ok { // paths reach the shell only as arguments
		script = strings.NewReplacer("@", `"$1"/`, "SIZE", `"$2"`, "quietplant", `"$3"`, "plain", `"$4"`).Replace(script)
		return []string{"sh", "-c", "exec " + script, "sh", l.path("job"), strconv.Itoa(size), l.quietplant, l.plain}
	}
	fill := strings.NewReplacer("@", l.path("job")+"/", "SIZE", strconv.Itoa(size), "RULE", j.rule,
		"DEGREES", j.degrees, "SEED", seed)
	args := strings.Fields(line)
	for i, word := range args {
		args[i] = fill.Replace(word)
	}
	if args[0] != "call" {
		return append([]string{l.quietplant}, args...)
	}
	self, err := os.Executable()
	check(err)
	return []string{self, "-seed", seed, "-call", args[1], j.rule, j.degrees, strconv.Itoa(size), l.path("job")}
}
