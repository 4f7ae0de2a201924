//go:build unix && !linux

package rig

import "syscall"

// childAttributes keep a terminal's Ctrl-C from the child.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
