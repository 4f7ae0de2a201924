package apptest

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/standalone"
)

// childMark makes a test binary be the server, which saves building one.
const childMark = "APPTEST_CHILD"

func init() {
	if os.Getenv(childMark) == "" {
		return
	}
	// The pipe closes when the test's process dies, however it does.
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	app.Main("hellapagos", "", &standalone.Serve{})
	os.Exit(0)
}

// Child is hellapagos serve in a process of its own, which a test can kill.
type Child struct {
	*Site
	Data string
	Logs *Logs
	// OpsAddress is set if the flags ask for one.
	OpsAddress string

	// program is the command line that serves, before its flags.
	program []string
	args    []string
	command *exec.Cmd
}

// StartProcess runs a server with no rate limits until the test ends. args are further flags.
func StartProcess(t testing.TB, args ...string) *Child {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	return startChild(t, []string{self}, DataFolder(t), args)
}

// StartProgram is a StartProcess of a built hellapagos, of any release, on a given data folder.
func StartProgram(t testing.TB, program, data string, args ...string) *Child {
	t.Helper()
	return startChild(t, []string{program, "serve"}, data, args)
}

func startChild(t testing.TB, program []string, data string, args []string) *Child {
	t.Helper()
	c := &Child{Site: &Site{T: t}, Data: data, program: program, args: args}
	t.Cleanup(func() {
		c.Kill()
		if t.Failed() {
			t.Log("the server's log:\n" + c.Logs.String())
		}
	})
	c.Restart()
	return c
}

// PID is the running server's process ID.
func (c *Child) PID() int { return c.command.Process.Pid }

// Kill is kill -9.
func (c *Child) Kill() {
	if c.command != nil {
		_ = c.command.Process.Kill()
		_ = c.command.Wait()
		c.command = nil
	}
}

// Restart kills the server if it runs, and starts it on the same data. Its players follow it to its new port.
func (c *Child) Restart() {
	c.T.Helper()
	c.Kill()
	args := slices.Concat(c.program[1:], []string{"--data", c.Data, "--listen", "127.0.0.1:0", "--rate-limit=false"}, c.args)
	command := exec.CommandContext(context.Background(), c.program[0], args...)
	c.Logs = &Logs{}
	command.Env, command.Stderr = append(os.Environ(), childMark+"=1"), c.Logs
	_, err := command.StdinPipe()
	require.NoError(c.T, err)
	require.NoError(c.T, command.Start())
	c.command = command
	Until(c.T, "the server says where it listens", func() bool {
		for line := range strings.Lines(c.Logs.String()) {
			var entry struct{ Msg, URL, Ops string }
			if json.Unmarshal([]byte(line), &entry) == nil && entry.Msg == "serving" {
				c.URL, c.OpsAddress = entry.URL, entry.Ops
				return true
			}
		}
		return false
	})
}

// Usage kills the server, and gives the processor time and the most resident memory that it has used.
func (c *Child) Usage() (cpu time.Duration, peakBytes int64) {
	command := c.command
	c.Kill()
	ended := command.ProcessState
	return ended.UserTime() + ended.SystemTime(), peakMemory(ended)
}
