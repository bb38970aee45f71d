//go:build unix

package runner

import (
	"os/exec"
	"syscall"
)

// startGroup starts the command as the leader of a new process group, which end kills.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	leader := cmd.Process.Pid
	return func() { _ = syscall.Kill(-leader, syscall.SIGKILL) }, nil
}
