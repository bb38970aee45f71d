// Package exact counts, lists and finds solutions, and proves that there are no more. Call [Count] or [Solve], and
// [Estimate] to learn first what a count would cost.
//
// An instance is split into connected parts, whose counts multiply. Each part goes to the engine that is estimated to
// be the fastest for it: a bit-sliced search for any rule, lattice reduction for R-in-K, or elimination modulo a
// prime where the allowed sums agree. All are exhaustive, so the choice and the number of threads never change a count.
package exact
