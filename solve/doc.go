// Package solve finds a solution by the method that suits the instance. Call [Solve]; with the zero [Options] it needs
// no knowledge of the phase, and ends with a solution, a proof that there is none, or the end of its context.
package solve
