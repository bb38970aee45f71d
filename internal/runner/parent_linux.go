package runner

import "syscall"

// dieWithParent ends the solver even if we are killed with no chance to end it.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
