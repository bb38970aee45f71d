package main

import (
	"sync"

	"github.com/quietplant/quietplant/solve"
)

// solveDisplay shows the progress of each attempt in turn.
type solveDisplay struct {
	open func(label string) *progress // nil once closed

	mu      sync.Mutex
	current *progress
	share   float64
}

func (d *solveDisplay) set(method solve.Method, share float64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == nil {
		return
	}
	// Threads of the exact search may report out of order; in the other methods a fall is a restart.
	if d.current != nil && (d.current.label != string(method) || share < d.share && method != solve.Exact) {
		d.current.close()
		d.current = nil
	}
	if d.current == nil {
		d.current = d.open(string(method))
	}
	d.share = share
	d.current.set(share)
}

func (d *solveDisplay) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open = nil; d.current != nil {
		d.current.close()
	}
}
