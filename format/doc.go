// Package format writes instances for other programs and reads them back. Call [ReadFile] to read an instance,
// [ForPath] or [Parse] to choose a [Format], and [Write] or [WriteFile] to write one. [NewClauseReader] reads any
// DIMACS CNF.
//
// In every format the instance's variables come first and keep their numbers, from 1. Auxiliary variables follow,
// constraint after constraint. They are functions of the instance's, so every format has the same number of solutions.
package format
