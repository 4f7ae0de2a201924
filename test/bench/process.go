//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// processes are children whose CPU time and memory are read from outside, and added up.
type processes []*exec.Cmd

func (b *bench) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, filepath.Join(b.bin, program), args...)
	// A HELLAPAGOS_* variable could point a server at someone's real installation.
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GO") {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, "TMPDIR="+b.scratch)
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return command
}

// announcement is the log line with which one of our programs says that it is up.
type announcement struct{ Level, Msg, URL, Ops string }

// start runs one of our programs until it is up, and passes its errors on.
func (all *processes) start(command *exec.Cmd) (announcement, error) {
	logs, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return announcement{}, err
	}
	*all = append(*all, command)
	up := make(chan announcement, 1)
	go func() {
		defer close(up)
		for lines := bufio.NewScanner(logs); lines.Scan(); {
			var line announcement
			switch err := json.Unmarshal(lines.Bytes(), &line); {
			case err != nil || line.Level == "ERROR":
				fmt.Fprintln(os.Stderr, lines.Text())
			case line.Msg == "serving" || line.Msg == "started":
				up <- line
			}
		}
	}()
	line, started := <-up
	if !started {
		return line, fmt.Errorf("%s did not start", command.Path)
	}
	return line, nil
}

func (all processes) stop() {
	for _, command := range all {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
}

func (all processes) cpu() (sum time.Duration) {
	for _, command := range all {
		sum += cpuOf(command.Process.Pid)
	}
	return sum
}

// cpuOf is user and system time, from the clock that clock_getcpuclockid(3) names.
func cpuOf(pid int) time.Duration {
	const scheduledTime = 2
	var spent unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|scheduledTime), &spent)
	return time.Duration(spent.Nano())
}

func (all processes) residentKB() (sum float64) {
	for _, command := range all {
		var size, resident int
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", command.Process.Pid))
		_, _ = fmt.Sscan(string(statm), &size, &resident)
		sum += float64(resident*os.Getpagesize()) / 1024
	}
	return sum
}
