//go:build !amd64

package bp

func newWorker(s *state) worker { return &portableWorker{state: s} }
