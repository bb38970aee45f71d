//go:build unix && !linux

package runner

import "syscall"

// dieWithParent has no portable counterpart outside Linux.
func dieWithParent(*syscall.SysProcAttr) {}
