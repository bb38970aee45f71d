package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	progressDelay = 500 * time.Millisecond // quick work shows no progress
	logInterval   = 10 * time.Second
	barSteps      = 10_000
)

// progress shows how far a job is: a bar on a terminal, occasional lines in a log. It is safe for concurrent use.
type progress struct {
	label    string
	out      io.Writer // nil when quiet or closed
	terminal bool

	mu             sync.Mutex
	start, lastLog time.Time
	first          float64 // the share that was already done at the start, as in a resumed sweep
	bars           *mpb.Progress
	bar            *mpb.Bar
}

// progress starts a display, which the caller closes before printing anything else.
func (c *common) progress(cmd *cobra.Command, label string) *progress {
	p := &progress{label: label, start: time.Now(), lastLog: time.Now(), first: math.NaN()}
	if !c.quiet {
		p.out, p.terminal = cmd.ErrOrStderr(), term.IsTerminal(int(os.Stderr.Fd()))
	}
	return p
}

// count reports done of total equal steps.
func (p *progress) count(done, total int) { p.set(float64(done) / float64(max(total, 1))) }

// set reports the finished share of the job, from 0 to 1.
func (p *progress) set(share float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if math.IsNaN(p.first) {
		p.first, p.start = share, time.Now()
	}
	switch {
	case p.out == nil || share >= 1 || time.Since(p.start) < progressDelay:
	case p.terminal:
		p.draw(share)
	case time.Since(p.lastLog) >= logInterval:
		p.lastLog = time.Now()
		_, _ = fmt.Fprintf(p.out, "%s: %s\n", p.label, p.status(share))
	}
}

func (p *progress) draw(share float64) {
	if p.bar == nil {
		p.bars = mpb.New(mpb.WithOutput(p.out), mpb.WithWidth(40))
		status := decor.Any(func(s decor.Statistics) string { return p.status(float64(s.Current) / barSteps) })
		p.bar = p.bars.AddBar(barSteps, mpb.PrependDecorators(decor.Name(p.label)), mpb.AppendDecorators(status))
	}
	p.bar.SetCurrent(min(int64(share*barSteps), barSteps-1))
}

func (p *progress) status(share float64) string {
	if share <= p.first {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	left := time.Since(p.start).Seconds() * (1 - share) / (share - p.first)
	return fmt.Sprintf("%.1f%%, about %s left", 100*share, roughTime(left))
}

func (p *progress) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		p.bar.Abort(true)
		p.bars.Wait()
	}
	p.out, p.bar = nil, nil
}

// roughTime words an estimate, which may be far beyond what a time.Duration holds.
func roughTime(seconds float64) string {
	const minute, hour, day, year = 60, 3600, 86400, 365.25 * 86400
	switch {
	case math.IsInf(seconds, 1):
		return "for ever"
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", math.Ceil(1000*seconds))
	case seconds < 100:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 100*minute:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.0f hours", seconds/hour)
	case seconds < 2*year:
		return fmt.Sprintf("%.0f days", seconds/day)
	}
	return fmt.Sprintf("%.2g years", seconds/year)
}
