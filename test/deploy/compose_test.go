//go:build system

package deploy_test

import (
	"crypto/rand"
	"encoding/json"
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
		}
	}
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
	for _, name := range []string{"nats", "coordinator", "projector", "gateway", "prometheus", "grafana"} {
		service, host := project.Services[name], newHost()
		hosts[name] = host
		local := strings.NewReplacer("0.0.0.0", host, "//nats:", "//"+hosts["nats"]+":", "/etc/", root+"/etc/", "/var/", root+"/var/")
		service.mount(t, root, local)
		if service.Entrypoint == nil {
			continue
		}
		command := localCommand(service.Entrypoint, local)
		for variable, value := range service.Environment {
			command.Env = append(command.Env, variable+"="+local.Replace(value))
		}
		server := start(t, name, command)
		if name == "nats" {
			require.Eventually(t, func() bool { return strings.Contains(server.log(), "Server is ready") }, patience, poll)
		}
	}
	run(t, "promtool", "check", "config", filepath.Join(root, "etc/prometheus/prometheus.yml"))
	for _, role := range roles {
		waitForOK(t, "http://"+hosts[role]+":9090/readyz")
	}
	playOneGame(t, hosts["gateway"]+":8080")
}
