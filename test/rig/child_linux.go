package rig

import "syscall"

// childAttributes keep a terminal's Ctrl-C from the child, and end it if we die without doing so.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
