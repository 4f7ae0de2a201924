//go:build system

package proxy_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tools/smoke"
)

const passSockets = `proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;`

func TestSmokeNamesWhatAProxyBreaks(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.RateLimit = true })
	through := func(t *testing.T, directives string, stepTimeout time.Duration) (string, error) {
		proxy := startProxy(t, func(address string) (string, error) {
			return fmt.Sprintf("server { listen %s; location / { proxy_pass %s; %s } }", address, server.URL, directives), nil
		})
		var report strings.Builder
		err := smoke.Run(t.Context(), proxy.URL, stepTimeout, &report)
		t.Log(report.String(), err)
		return report.String(), err
	}
	const passHost = `proxy_set_header Host $http_host;`

	t.Run("nothing", func(t *testing.T) {
		report, err := through(t, passHost+passSockets, apptest.Patience)
		require.NoError(t, err)
		assert.Len(t, regexp.MustCompile(`(?m)^ok `).FindAllString(report, -1), 9)
		metrics := (&apptest.Site{T: t, URL: "http://" + server.OpsAddress}).Spectator().Get("/metrics").Expect(http.StatusOK)
		assert.Regexp(t, `http_requests_total\{route="DELETE /v1/me",status="2.."\} 3`, string(metrics.Body))
	})
	for name, fault := range map[string]struct {
		directives, step, cause string
		stepTimeout             time.Duration
	}{
		"WebSockets": {passHost, "follow it over a WebSocket", "Upgrade and Connection headers", apptest.Patience},
		"the Host":   {passSockets, "follow it over a WebSocket", "403", apptest.Patience},
		"streams":    {passHost + passSockets + "proxy_ignore_headers X-Accel-Buffering;", "follow it over an event stream", "buffer", 4 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, err := through(t, fault.directives, fault.stepTimeout)
			assert.ErrorContains(t, err, fault.cause)
			assert.Contains(t, report, "FAILED  "+fault.step+"\nok      erase the players")
		})
	}
	t.Run("the address", func(t *testing.T) {
		_, err := through(t, "location = /v1/time { if ($http_idempotency_key) { return 301 https://play.example/; } proxy_pass "+server.URL+"; }", apptest.Patience)
		assert.ErrorContains(t, err, "give the site's own address")
		assert.ErrorContains(t, smoke.Run(t.Context(), "play.example", time.Second, t.Output()), "no site's address")
	})
}
