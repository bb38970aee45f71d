//go:build !linux

package ensemble

func adviseHugePages([]byte) {}
