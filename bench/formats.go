//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/quietplant/quietplant/format"
)

func init() { groups["formats"] = formatsBenchmark }

const formatsRepeats = 3

// formatsBenchmark times the library's writers and readers on files in the page cache, beside cat of the same bytes.
func formatsBenchmark(l *lab) {
	n, source := l.size(2_000_000, 2000), l.path("formats-source.occ")
	l.run(l.quietplant, "generate", "2-in-4", "-n", strconv.Itoa(n), "--seed", l.seed("formats"), "-o", source)
	// Linux counts our own peak in a child's, so this comes before we hold anything large.
	peaks := map[format.Format]float64{}
	for _, f := range format.All() {
		peaks[f] = float64(l.run(l.quietplant, "convert", source, os.DevNull, "--format", string(f)).peakBytes) / 1e6
	}
	in, err := format.ReadFile(source)
	check(err)
	table(fmt.Sprintf("Formats: 2-in-4 at degree 3, N = %d, in MB/s (floors: write 200, read occ and cnf 150)", n),
		"Format", "MB", "Write", "Write, one thread", "cat to a file", "Read", "cat to /dev/null",
		"Peak MB of convert from occ")
	for _, f := range format.All() {
		path, duplicate := l.path("formats"+f.Extension()), l.path("formats-copy")
		write := func(threads int) float64 {
			return formatsSeconds(path, func() {
				check(format.WriteFile(context.Background(), path, in, f, format.Options{Threads: threads}))
			})
		}
		all, one := write(0), write(1)
		info, err := os.Stat(path)
		check(err)
		megabytes := float64(info.Size()) / 1e6
		cat := func(target string) { l.run("sh", "-c", `cat "$1" > "$2"`, "sh", path, target) }
		copied := formatsSeconds(duplicate, func() { cat(duplicate) })
		drained := formatsSeconds("", func() { cat(os.DevNull) })
		read := "not read"
		if f.Readable() {
			read = figure(megabytes / formatsSeconds("", func() {
				_, err := format.ReadFile(path)
				check(err)
			}))
		}
		check(os.Remove(duplicate))
		check(os.Remove(path))
		row(string(f), figure(megabytes), figure(megabytes/all), figure(megabytes/one), figure(megabytes/copied),
			read, figure(megabytes/drained), figure(peaks[f]))
	}
}

// formatsSeconds is the median time of work, with its output removed before each run.
func formatsSeconds(output string, work func()) float64 {
	var seconds []float64
	for range formatsRepeats {
		check(os.RemoveAll(output))
		runtime.GC()
		start := time.Now()
		work()
		seconds = append(seconds, time.Since(start).Seconds())
	}
	return median(seconds)
}
