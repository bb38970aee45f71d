//go:build !amd64

package bp

func newWorker(s *state) worker { return &scalarWorker{state: s} }
