// Package ensemble draws instances of occupation problems. Call [Generate] with a [Spec] and a seed; it returns the
// public instance and its private [Key]. [Spec.Check] tells beforehand whether a size is possible.
//
// Both ensembles first give the variables independent degrees, conditioned on making N·mean/K constraints, rounded.
// The random ensemble is then uniform over the graphs with those degrees and no double edge. The planted ensemble is
// uniform over the pairs of such a graph and one of its solutions, so that, given the instance, the planted assignment
// is uniform among the solutions (section 4 of Zdeborová and Krzakala).
//
// The same [Generator], spec and seed give the same instance on every platform and thread count. For that reason the
// package takes no logarithm from package math, and wraps each product that could fuse with a sum in float64().
package ensemble
