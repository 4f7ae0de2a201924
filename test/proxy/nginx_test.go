//go:build system

// Package proxy_test checks the streams through a real nginx.
package proxy_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/ports"
)

// configuration says where nginx keeps its files and what it passes on. Buffering, time-outs and
// the upstream's HTTP version are nginx's own defaults.
const configuration = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	uwsgi_temp_path uwsgi;
	scgi_temp_path scgi;
	server {
		listen %s;
		location / { proxy_pass %s; }
	}
}
`

// nginx is a proxy in front of a server, and a site that clients can use instead of it.
type nginx struct {
	*apptest.Site
	prefix  string
	process *exec.Cmd
}

func startNginx(t *testing.T, upstream string) *nginx {
	t.Helper()
	address, err := ports.Reserve()
	require.NoError(t, err)
	n := &nginx{Site: &apptest.Site{T: t, URL: "http://" + address}, prefix: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(n.prefix, "nginx.conf"), fmt.Appendf(nil, configuration, address, upstream), 0o600))
	n.start()
	t.Cleanup(n.kill)
	return n
}

func (n *nginx) start() {
	program, err := exec.LookPath("nginx")
	if err != nil {
		// Debian keeps it off an ordinary user's PATH.
		program = "/usr/sbin/nginx"
	}
	n.process = exec.Command(program, "-p", n.prefix, "-c", "nginx.conf", "-e", "stderr")
	n.process.Stderr = n.T.Output()
	require.NoError(n.T, n.process.Start(), "this test needs nginx")
	apptest.Until(n.T, "nginx passes requests on", func() bool {
		reply := n.Spectator().Get("/v1/time")
		return reply.Status == http.StatusOK && reply.Header.Get("Server") != ""
	})
}

// kill cuts every connection, with no goodbye.
func (n *nginx) kill() {
	_ = n.process.Process.Kill()
	_ = n.process.Wait()
}
