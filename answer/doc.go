// Package answer judges what solvers print. Call [Load] for the file that the solver was given, or [NewProblem] for
// an instance in memory, and then [Problem.Verify]. If the solver claims that there is no solution, [Problem.Settle]
// tries to prove it right or wrong.
//
// Only assignments are trusted: a status line or an exit code never makes an answer valid.
package answer
