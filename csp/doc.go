// Package csp is the model of an occupation problem. Call [ParseRule] to name a rule, [NewInstance] to build an
// instance of it, and [Check] to judge an [Assignment].
//
// An instance has N Boolean variables and M constraints. Each constraint holds K distinct variables and is satisfied
// when the number of true ones is a sum that the rule allows. The library counts variables and constraints from 0;
// files and messages count them from 1.
package csp
