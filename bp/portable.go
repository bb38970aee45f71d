package bp

// portableWorker updates batches in plain Go.
type portableWorker struct {
	*state
	constraint constraint
}

func (w *portableWorker) update(first, size int) (moved int64) {
	s, c, step := w.state, &w.constraint, 1-w.options.Damping
	for slot := first; slot < first+size; slot++ {
		e := s.edge(slot)
		s.weighAt(c, e)
		for i := range s.k {
			move := nearest(step * float64(s.round(logRatio(c.full[i], c.empty[i]))-s.message[e]))
			s.message[e] += int32(move)
			s.total[s.variable[e]] += int32(move)
			moved += max(move, -move)
			e += lanes
		}
	}
	return moved
}
