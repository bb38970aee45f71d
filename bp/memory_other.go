//go:build !linux

package bp

func makeLarge(n int) []int32 { return make([]int32, n) }
