//go:build system

package deploy_test

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const composeFile = repository + "/deploy/compose/compose.yaml"

type service struct {
	Entrypoint  []string
	Environment map[string]string
	Volumes     []struct{ Type, Source, Target string }
}

// mount copies a service's files under a folder of its own.
func (s service) mount(t *testing.T, root string, local *strings.Replacer) {
	for _, volume := range s.Volumes {
		if volume.Type == "bind" {
			write(t, filepath.Join(root, volume.Target), local.Replace(read(t, volume.Source)))
		} else {
			require.NoError(t, os.MkdirAll(filepath.Join(root, volume.Target), 0o700))
		}
	}
}

func (s service) command(local *strings.Replacer) *exec.Cmd {
	command := localCommand(s.Entrypoint, local)
	if s.Entrypoint[0] == "/bin/sh" {
		command.Path = "/bin/sh"
		command.Env = []string{"PATH=" + rootfs + ":" + program("/usr/local/bin")}
	}
	for variable, value := range s.Environment {
		command.Env = append(command.Env, variable+"="+local.Replace(value))
	}
	return command
}

func TestComposeServicesPlayAGame(t *testing.T) {
	t.Parallel()
	_, err := attempt("", "docker-compose", "-f", composeFile, "--env-file", "/dev/null", "config")
	assert.ErrorContains(t, err, "put it in deploy/compose/.env")

	var secrets strings.Builder
	for _, name := range []string{"TOKEN_KEY", "CORE_PASSWORD", "GATEWAY_PASSWORD", "SYSTEM_PASSWORD", "GRAFANA_PASSWORD"} {
		secrets.WriteString(name + "=12e3" + rand.Text() + rand.Text() + "\n")
	}
	var project struct{ Services map[string]service }
	require.NoError(t, json.Unmarshal([]byte(run(t, "docker-compose", "-f", composeFile,
		"--env-file", write(t, filepath.Join(t.TempDir(), "env"), secrets.String()), "config", "--format", "json")), &project))

	root, hosts := t.TempDir(), map[string]string{}
	var nats *exec.Cmd
	for _, name := range []string{"nats", "coordinator", "projector", "gateway", "prometheus", "grafana"} {
		service, host := project.Services[name], newHost()
		hosts[name] = host
		local := strings.NewReplacer("0.0.0.0", host, "//nats:", "//"+hosts["nats"]+":", "/etc/", root+"/etc/", "/var/", root+"/var/")
		service.mount(t, root, local)
		if service.Entrypoint == nil {
			continue
		}
		server := start(t, name, service.command(local))
		if name == "nats" {
			require.Eventually(t, func() bool { return strings.Contains(server.log(), "Server is ready") }, patience, poll)
			nats = service.command(local)
		}
	}
	run(t, "promtool", "check", "config", filepath.Join(root, "etc/prometheus/prometheus.yml"))
	for _, role := range roles {
		waitForOK(t, "http://"+hosts[role]+":9090/readyz")
	}
	playOneGame(t, hosts["gateway"]+":8080")
	require.Eventually(t, func() bool {
		backups, _ := filepath.Glob(filepath.Join(root, "var/backups/*.zip"))
		return len(backups) == 1
	}, patience, poll)

	write(t, filepath.Join(root, "var/lib/nats/jetstream/CORE/streams/STORE/meta.inf"), "damaged")
	said, err := nats.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "one copy", "NATS does not start on damaged files")
}
