//go:build system

// Package proxy_test checks the streams and the cacheable documents through a real nginx.
package proxy_test

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/nginx"
	"hellapagos/test/ports"
)

// proxy is an nginx in front of a server, and a site that clients can use instead of it.
type proxy struct {
	*apptest.Site
	folder, servers string
	process         *exec.Cmd
}

// startNginx passes everything on. Buffering, time-outs and the upstream's HTTP version are nginx's own defaults.
func startNginx(t *testing.T, upstream string) *proxy {
	t.Helper()
	return startProxy(t, func(address string) (string, error) {
		return fmt.Sprintf("server { listen %s; location / { proxy_pass %s; } }", address, upstream), nil
	})
}

func startProxy(t *testing.T, configure func(address string) (string, error)) *proxy {
	t.Helper()
	address, err := ports.Reserve()
	require.NoError(t, err)
	p := &proxy{Site: &apptest.Site{T: t, URL: "http://" + address}, folder: t.TempDir()}
	p.servers, err = configure(address)
	require.NoError(t, err)
	p.start()
	t.Cleanup(p.kill)
	return p
}

func (p *proxy) start() {
	var err error
	p.process, err = nginx.Command(p.T.Context(), p.folder, p.servers)
	require.NoError(p.T, err)
	p.process.Stderr = p.T.Output()
	require.NoError(p.T, p.process.Start(), "this test needs nginx")
	apptest.Until(p.T, "nginx answers", func() bool { return p.Spectator().Get("/v1/time").Header.Get("Server") != "" })
}

// kill cuts every connection, with no goodbye.
func (p *proxy) kill() {
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
}
