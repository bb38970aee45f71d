// Package bp is belief propagation for occupation problems. Call [Run] with the zero [Options] for the fast schedule
// or with [Paper] for that of the paper's Figure 5, and read the [Result]. [Factorized] checks Definition 4, and
// [Reinforce] drives the messages towards one assignment.
//
// Equation numbers are those of Zdeborová and Krzakala, "Quiet Planting in the Locked CSPs".
//
// A message is kept as its log-odds in fixed point, and each variable as the integer sum of its messages. Such sums
// neither overflow nor drift, however long the run. No message is more certain than odds of 2^24 to 1. A seed gives
// the same result on any number of threads; between processors, results agree only within rounding.
package bp
