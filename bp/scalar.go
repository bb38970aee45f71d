package bp

import "math"

// scalarWorker is the portable kernel, which takes one constraint at a time.
type scalarWorker struct {
	*state
	constraint constraint
}

func (w *scalarWorker) update(first, size int) (change float64) {
	for slot := first; slot < first+size; slot++ {
		change += w.renew(w.edge(slot))
	}
	return change
}

// renew updates the messages of the constraint whose first edge is given, and returns their summed change.
func (w *scalarWorker) renew(first int) (change float64) {
	s, c, keep := w.state, &w.constraint, w.options.Damping
	s.weighAt(c, first)
	format, messages, variables, totals := s.wideFloat, s.message, s.variable, s.total
	for i, e := 0, first; i < s.k; i, e = i+1, e+s.width {
		odds, empty, full := float64(messages[e]), c.empty[i], c.full[i]
		// Both messages are scaled to the same sum before they are mixed.
		sum := empty + full
		old, fresh := keep*sum, (1-keep)*(1+odds)
		change += math.Abs(full-odds*empty) / (sum * (1 + odds))
		message := float32(bounded((old*odds + fresh*full) / (old + fresh*empty)))
		messages[e] = message
		totals[variables[e]] += format.move(c.product[i], float64(message)/odds)
	}
	return (1 - keep) * change
}
