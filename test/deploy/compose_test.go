//go:build system

package deploy_test

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const composeFile = repository + "/deploy/compose/compose.yaml"

type service struct {
	Entrypoint, Command []string
	Environment         map[string]string
	Volumes             []struct{ Type, Source, Target string }
	Configs             []struct{ Source, Target string }
	Healthcheck         struct{ Test []string }
}

// composition does Docker's work with local processes. Each service gets a loopback address, and all share one folder as their root.
type composition struct {
	Services map[string]service
	Configs  map[string]struct{ Content string }

	t       *testing.T
	root    string
	hosts   map[string]string
	running []*process
}

func compose(t *testing.T, variables ...string) *composition {
	for _, name := range []string{"TOKEN_KEY", "CORE_PASSWORD", "GATEWAY_PASSWORD", "SYSTEM_PASSWORD", "GRAFANA_PASSWORD"} {
		variables = append(variables, name+"=12e3"+rand.Text()+rand.Text())
	}
	c := &composition{t: t, root: t.TempDir(), hosts: map[string]string{}}
	project := run(t, "docker-compose", "-f", composeFile, "--env-file", write(t, filepath.Join(c.root, ".env"), strings.Join(variables, "\n")), "config", "--format", "json")
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(project, "$$", "$")), c))
	for name := range c.Services {
		c.hosts[name] = newHost()
	}
	for name := range c.Services {
		c.mount(name)
	}
	return c
}

func (c *composition) local(name string) *strings.Replacer {
	pairs := []string{"0.0.0.0", c.hosts[name], "127.0.0.1:8222", c.hosts[name] + ":8222", "//nats:", "//" + c.hosts["nats"] + ":", "15s", "1s"}
	for _, folder := range []string{"/etc/", "/var/", "/cache"} {
		pairs = append(pairs, folder, c.root+folder)
	}
	for other, host := range c.hosts {
		pairs = append(pairs, `"`+other+":", `"`+host+":", "=/"+other, "="+c.root+"/"+other)
	}
	return strings.NewReplacer(pairs...)
}

func (c *composition) mount(name string) {
	for _, volume := range c.Services[name].Volumes {
		if volume.Type == "bind" {
			write(c.t, filepath.Join(c.root, volume.Target), c.local(name).Replace(read(c.t, volume.Source)))
		} else {
			require.NoError(c.t, os.MkdirAll(filepath.Join(c.root, volume.Target), 0o700))
		}
	}
	for _, config := range c.Services[name].Configs {
		write(c.t, filepath.Join(c.root, config.Target), c.Configs[config.Source].Content)
	}
}

// command is a service's entrypoint, or another in its place.
func (c *composition) command(name string, entrypoint ...string) *exec.Cmd {
	if entrypoint == nil {
		entrypoint = c.Services[name].Entrypoint
	}
	command := localCommand(entrypoint, c.local(name))
	if entrypoint[0] == "/bin/sh" {
		command.Path = "/bin/sh"
		command.Env = []string{"PATH=" + rootfs + ":" + program("/usr/local/bin")}
	}
	for variable, value := range c.Services[name].Environment {
		command.Env = append(command.Env, variable+"="+c.local(name).Replace(value))
	}
	return command
}

func (c *composition) upNATS() {
	c.running = append(c.running, start(c.t, "nats", c.command("nats")))
	check := c.Services["nats"].Healthcheck.Test
	waitForOK(c.t, c.local("nats").Replace(check[len(check)-1]))
}

func (c *composition) upRoles() {
	for _, role := range roles {
		c.running = append(c.running, start(c.t, role, c.command(role)))
	}
	for _, role := range roles {
		waitForOK(c.t, "http://"+c.hosts[role]+":9090/readyz")
	}
}

// upInstalled runs a service with this machine's program in place of its image.
func (c *composition) upInstalled(name, installed, port string) {
	command := exec.Command(installed, "--web.listen-address", c.hosts[name]+":"+port)
	for _, word := range c.Services[name].Command {
		command.Args = append(command.Args, c.local(name).Replace(word))
	}
	start(c.t, name, command)
}

func (c *composition) kill() {
	for _, p := range c.running {
		_ = p.command.Process.Kill()
		<-p.exited
	}
	c.running = nil
}

func TestComposeServesRestoresAndSendsAlerts(t *testing.T) {
	t.Parallel()
	_, err := attempt("", "docker-compose", "-f", composeFile, "--env-file", "/dev/null", "config")
	assert.ErrorContains(t, err, "put it in deploy/compose/.env")

	var alerted atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "HellapagosStorageDamaged") {
			alerted.Store(true)
		}
	}))
	defer receiver.Close()
	c := compose(t, "ALERT_WEBHOOK_URL="+receiver.URL, "CHECK_EVERY=1s")
	c.upNATS()
	c.upRoles()
	watcher := start(t, "watch-node", c.command("watch-node"))
	c.upInstalled("prometheus", "prometheus", "9090")
	c.upInstalled("alertmanager", "prometheus-alertmanager", "9093")

	gateway := c.hosts["gateway"] + ":8080"
	sara, err := signUp(at(gateway), "Sara")
	require.NoError(t, err)
	playOneGame(t, gateway)
	var backups []string
	require.Eventually(t, func() bool {
		backups, _ = filepath.Glob(filepath.Join(c.root, "var/backups/*.zip"))
		return len(backups) == 1
	}, patience, poll)
	metrics := prometheus{"http://" + c.hosts["prometheus"] + ":9090/api/v1/"}
	metrics.expect(t, `hellapagos_storage_bytes{kind="limit"} == 20e9`)
	metrics.expect(t, `hellapagos_damaged_streams == 0`)
	assert.NotContains(t, watcher.log(), "ERROR", "files that are being written are not damaged")

	write(t, filepath.Join(c.root, "var/lib/nats/jetstream/CORE/streams/STORE/meta.inf"), "damaged")
	require.Eventually(t, alerted.Load, patience, poll, "the damage reaches the operator's webhook")
	c.kill()
	said, err := c.command("nats").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "one copy", "NATS does not start on damaged files")

	// From here on, the manual's restore.
	require.NoError(t, os.RemoveAll(filepath.Join(c.root, "var/lib/nats/jetstream")))
	c.upNATS()
	said, err = c.command("projector", hellapagos, "restore", "/var/backups/"+filepath.Base(backups[0])).CombinedOutput()
	require.NoError(t, err, "%s", said)
	assert.Contains(t, string(said), "Applied the revocations")
	c.upRoles()
	require.NoError(t, sara.call(http.MethodGet, "/v1/me", nil, new(any)))
}

func TestComposeConfiguresAnyReceiversOfAlerts(t *testing.T) {
	t.Parallel()
	for _, variables := range [][]string{
		nil,
		{"ALERT_EMAIL=me@play.example", "SMTP_HOST=mail.example:587", "SMTP_USER=me", "SMTP_PASSWORD=a:b", "ALERT_SLACK_URL=https://chat.example/hook"},
	} {
		file := filepath.Join(compose(t, variables...).root, "etc/alertmanager/alertmanager.yml")
		run(t, "amtool", "check-config", file)
		assert.Equal(t, variables != nil, strings.Contains(read(t, file), "email_configs: [to: 'me@play.example']"))
	}
}
