// Package suite makes a benchmark set that takes a given solver a given time. Call [Run] with a [Spec]; it returns the
// [Manifest] that it writes.
//
// It times the solver at growing sizes, picks N, and then draws, certifies and times each instance. Sizes keep
// following the times that come in, but no instance is discarded for its time, so each is a fair draw at its size.
// Progress is kept in a journal, and the same call resumes after an interruption.
package suite
