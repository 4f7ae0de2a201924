//go:build system

package deploy_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/test/ports"
)

// startServe runs hellapagos serve from a folder, with the default data folder.
func startServe(tb testing.TB, dir string) (host string) {
	host = newHost()
	command := exec.Command(program(hellapagos), "serve", "--listen", host+":8080", "--ops-listen", host+":9090")
	command.Dir = dir
	start(tb, "serve", command)
	return host
}

func TestServeRunsFromAnyFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	host := startServe(t, dir)
	waitForOK(t, "http://"+host+":9090/readyz")
	page, err := get("http://" + host + ":8080/")
	require.NoError(t, err)
	assert.Contains(t, page, "main.js")
	assert.FileExists(t, filepath.Join(dir, "data", "token-key"))
}

func TestAFailedStartIsOneLineThatNamesTheCause(t *testing.T) {
	t.Parallel()
	nowhere, err := ports.Reserve()
	require.NoError(t, err)
	dir := t.TempDir()
	taken := startServe(t, dir)
	waitForOK(t, "http://"+taken+":9090/readyz")
	serve := func(data string, flags ...string) []string {
		return append([]string{"hellapagos", "serve", "--listen=127.0.0.1:0", "--data", filepath.Join(dir, data)}, flags...)
	}
	for _, c := range []struct {
		words []string
		cause string
	}{
		{serve("new", "--listen", taken+":8080"), "(--listen): address already in use"},
		{serve("new", "--ops-listen", taken+":9090"), "(--ops-listen): address already in use"},
		{serve("data"), "is in use by another server"},
		{serve("data/token-key/below"), "is not writable"},
		{serve("new", "--token-key=short"), "needs 32 or more"},
		{serve("new", "--tls-cert=a.pem"), "--tls-cert and --tls-key go together"},
		{serve("new", "--tls-cert=a.pem", "--tls-key=b.pem"), "a.pem: no such file"},
		{serve("new", "--tls-domain=https://island.test", "--acme-url=https://"+nowhere), "is no bare name"},
		{serve("new", "--public-url=play.example"), "is no address such as"},
		{[]string{"coordinator", "--nats", nowhere}, "cannot reach NATS at " + nowhere},
		{[]string{"projector", "--nats", nowhere}, "cannot reach NATS at " + nowhere},
		{[]string{"gateway", "--nats", nowhere, "--listen=127.0.0.1:0", "--token-key", strings.Repeat("k", 32)}, "cannot reach NATS at " + nowhere},
		{[]string{"hellapagos", "reports", "--nats", nowhere}, "give its folder with --data"},
	} {
		command := exec.CommandContext(t.Context(), program("/usr/local/bin/"+c.words[0]), c.words[1:]...)
		output, _ := command.CombinedOutput()
		assert.Equal(t, 1, command.ProcessState.ExitCode(), c.words)
		assert.Contains(t, string(output), c.cause)
		assert.Equal(t, 1, strings.Count(string(output), "\n"), "%s", output)
	}
}
