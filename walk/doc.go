// Package walk is local search for occupation problems. Call [Search] for a focused random walk, the kind of
// incomplete solver that locked problems defeat, and [Repair] to mend an assignment along alternating paths.
// Neither can prove that there is no solution. Both use one thread, and a seed gives the same result everywhere.
package walk
