// Package testenv holds what the tests of several packages share. Call [Program] to find an outside program,
// [RandomInstance] for a small instance and [BruteForce] for its solutions.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Strict reports whether a missing program must fail a test. The project's CI script asks for that.
func Strict() bool { return os.Getenv("QUIETPLANT_REQUIRE_PROGRAMS") != "" }

// Program returns the path of an outside program. Without it the test is skipped, or fails when [Strict].
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil && Strict() {
		tb.Fatalf("%s is required: %v", name, err)
	}
	if err != nil {
		tb.Skipf("%s is not installed", name)
	}
	return path
}
