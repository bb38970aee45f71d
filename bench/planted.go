//go:build unix

package main

import (
	"context"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/theory"
)

// planted is a planted ensemble, with degrees as theory.ParseDegrees reads them.
type planted struct{ rule, degrees string }

// spec has the first possible size from n up.
func (p planted) spec(n int) ensemble.Spec {
	degrees, err := theory.ParseDegrees(p.degrees)
	check(err)
	spec := ensemble.Spec{Rule: csp.MustParseRule(p.rule), N: n, Degrees: degrees}
	_, spec.N = spec.Nearest()
	return spec
}

// write draws an instance of about n variables, and saves it under each of the names.
func (p planted) write(l *lab, n, trial int, names ...string) *csp.Instance {
	in, _, err := ensemble.Generate(context.Background(), p.spec(n), l.seed(p.rule+" "+p.degrees, n, trial), 0)
	check(err)
	for _, name := range names {
		kind, err := format.ForPath(name)
		check(err)
		check(format.WriteFile(context.Background(), l.path(name), in, kind, format.Options{Force: true}))
	}
	return in
}
