// Package experiment runs sweeps: many trials of one measure over a grid of sizes and degrees. Call [Run] with a
// [Spec] to get a [Summary], and [Summary.Report] for its table and plots. For the steps one by one, call [Create]
// or [Open], then [Sweep.Run] or [Sweep.Submit], then [Sweep.Summary].
//
// A sweep lives in a folder and resumes from it after any interruption. A trial's seed comes from the sweep's seed,
// its grid point and its number, so results do not depend on threads, shards or order.
package experiment
