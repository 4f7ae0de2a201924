//go:build system

// Package deploy_test runs what is in deploy/ with no container engine.
package deploy_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	repository = "../.."
	hellapagos = "/usr/local/bin/hellapagos"
	maxHosts   = 250
	patience   = 90 * time.Second
	poll       = 50 * time.Millisecond
)

// rootfs holds the image's files, and nats-server beside them.
var rootfs string

func TestMain(m *testing.M) {
	var err error
	if rootfs, err = os.MkdirTemp("", "hellapagos-deploy"); err == nil {
		err = build()
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Println(err)
	}
	_ = os.RemoveAll(rootfs)
	os.Exit(code)
}

func build() error {
	for _, command := range []*exec.Cmd{
		exec.Command("make", "rootfs", "ROOTFS="+filepath.Join(rootfs, "rootfs")),
		exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", rootfs, "github.com/nats-io/nats-server/v2"),
	} {
		command.Dir, command.Env = repository, append(os.Environ(), "CGO_ENABLED=0")
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", command, err, output)
		}
	}
	return nil
}

// program finds the local copy of a program that a container names.
func program(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Join(rootfs, "rootfs", name)
	}
	return filepath.Join(rootfs, name)
}

// localCommand is a container's command line, made to run here.
func localCommand(words []string, local *strings.Replacer) *exec.Cmd {
	command := exec.Command(program(words[0]))
	for _, word := range words[1:] {
		command.Args = append(command.Args, local.Replace(word))
	}
	return command
}

// attempt runs a program to its end. The error holds what it wrote to stderr.
func attempt(input string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.Command(name, args...)
	command.Stdin, command.Stderr = strings.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", command, err, output, &stderr)
	}
	return string(output), err
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := attempt("", name, args...)
	require.NoError(t, err)
	return output
}

// process is a server that a test started. It is killed when the test ends.
type process struct {
	command *exec.Cmd
	logPath string
	exited  chan struct{}
}

func start(t testing.TB, name string, command *exec.Cmd) *process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(t, command.Start())
	p := &process{command, log.Name(), make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-p.exited
		if log := p.log(); t.Failed() {
			t.Logf("%s ends its log with:\n%s", name, log[max(0, len(log)-2500):])
		}
	})
	return p
}

func (p *process) log() string {
	data, _ := os.ReadFile(p.logPath)
	return string(data)
}

func (p *process) mustRun(t *testing.T) {
	t.Helper()
	select {
	case <-p.exited:
		require.Fail(t, "it has exited", p.command.Path)
	default:
	}
}

// terminate sends SIGTERM, and demands a clean exit in time.
func (p *process) terminate(t *testing.T, grace time.Duration) {
	t.Helper()
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
		require.Zero(t, p.command.ProcessState.ExitCode(), p.command.Path)
	case <-time.After(grace):
		require.Fail(t, "still running after its grace period", p.command.Path)
	}
}

var (
	subnet = 1 + rand.IntN(250)
	hosts  atomic.Int32
)

// newHost gives a loopback address of its own, so that each server can have its usual ports.
func newHost() string { return host(int(hosts.Add(1))%maxHosts + 1) }

func host(n int) string { return fmt.Sprintf("127.%d.0.%d", subnet, n) }

var httpClient = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 32}}

func get(url string) (string, error) {
	response, err := httpClient.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", url, response.Status, body)
	}
	return string(body), err
}

// eventually waits until check passes, and otherwise fails with its last error.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	within(t, patience, check)
}

func within(t *testing.T, limit time.Duration, check func() error) {
	t.Helper()
	err := check()
	for deadline := time.Now().Add(limit); err != nil && time.Now().Before(deadline); err = check() {
		time.Sleep(4 * poll)
	}
	require.NoError(t, err)
}

func waitForOK(t *testing.T, url string) {
	t.Helper()
	eventually(t, func() error {
		_, err := get(url)
		return err
	})
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
