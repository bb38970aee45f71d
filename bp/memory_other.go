//go:build !linux

package bp

func makeLarge[T int32 | float32](n int) []T { return make([]T, n) }
