// Package theory predicts how an ensemble behaves at large N. Call [Assess] for the verdict on a rule and its
// [Degrees], [DefaultDegree] for a hard degree with a single solution, and [Phases] for a rule's thresholds.
//
// [Planting] and [FixedPoints] give the uniform fixed points of belief propagation (BP), [SecondMoment] the entropy
// of pairs of solutions, and [Reconstruct] simulates reconstruction on trees. Entropies are natural logarithms per
// variable. Equation numbers are those of Zdeborová and Krzakala, "Quiet Planting in the Locked Constraint
// Satisfaction Problems". Its predictions come from the cavity method, and most are not theorems.
package theory
