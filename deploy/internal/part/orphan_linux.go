package part

import "syscall"

// dieWithParent leaves nothing behind when the sandbox itself is killed.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
