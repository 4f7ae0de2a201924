//go:build unix

package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Process is one member of a cluster, which may be started again and again. Only one goroutine
// at a time may act on it.
type Process struct {
	Name string
	Role Role
	// Address is where a NATS node or a gateway serves its clients, and Ops is its health and metrics.
	Address, Ops string
	// Log is the file that its output is added to.
	Log string
	// Store is a NATS node's folder.
	Store string

	program   string
	args, env []string
	links     []*link
	child     *os.Process
	exited    chan struct{}
}

// Start runs the process, unless it runs already.
func (p *Process) Start() error {
	if p.Running() {
		return nil
	}
	log, err := os.OpenFile(p.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	command := exec.Command(p.program, p.args...)
	// Settings meant for another installation must not reach this one.
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "HELLAPAGOS_") })
	command.Env, command.Stdout, command.Stderr = append(inherited, p.env...), log, log
	command.SysProcAttr = childAttributes()
	if err := command.Start(); err != nil {
		return fmt.Errorf("start %s: %w", p.Name, err)
	}
	exited := make(chan struct{})
	p.child, p.exited = command.Process, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	return nil
}

// UsePrograms has the next start take its program from another folder.
func (p *Process) UsePrograms(bin string) { p.program = filepath.Join(bin, string(p.Role)) }

// AddEnv gives the next start one more variable.
func (p *Process) AddEnv(variable string) { p.env = append(p.env, variable) }

// Running is true of a frozen process too.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.child != nil
	}
}

// PID is that of the last start.
func (p *Process) PID() int { return p.child.Pid }

// Kill is kill -9, and waits for the end.
func (p *Process) Kill() { p.end(syscall.SIGKILL) }

// Terminate is SIGTERM, and waits for the end.
func (p *Process) Terminate() { p.end(syscall.SIGTERM) }

// Freeze is SIGSTOP.
func (p *Process) Freeze() { _ = p.child.Signal(syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (p *Process) Thaw() { _ = p.child.Signal(syscall.SIGCONT) }

func (p *Process) end(signal syscall.Signal) {
	if p.Running() {
		_ = p.child.Signal(signal)
		p.Thaw()
		<-p.exited
	}
}
