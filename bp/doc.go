// Package bp is belief propagation for occupation problems. Call [Run] with the zero [Options] for the fast schedule
// or with [Paper] for that of the paper's Figure 5, and read the [Result]. [Factorized] checks Definition 4, and
// [Reinforce] drives the messages towards one assignment.
//
// Equation numbers are those of Zdeborová and Krzakala, "Quiet Planting in the Locked CSPs".
//
// A message is kept as float32 odds, at most 2^24 to 1, and each variable as the product of its messages, in a format
// whose exponent is as wide as the largest degree needs. The products are renewed every few hundred sweeps, so that
// rounding cannot build up. A seed gives the same result on any number of threads; between processors and kernels,
// results agree only within rounding.
package bp
