//go:build system

package deploy_test

import (
	"bufio"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// web/test/https.test.js covers a fetched certificate.
func TestAGivenCertificateIsReadAgainAndDropsNoStream(t *testing.T) {
	t.Parallel()
	dir, host, ca := t.TempDir(), newHost(), newAuthority(t)
	put := func(files map[string]string, names ...string) {
		for _, name := range names {
			write(t, filepath.Join(dir, name), files[name])
		}
	}
	put(ca.issue(1), "tls.crt", "tls.key")
	server := start(t, "serve", exec.Command(program(hellapagos), "serve", "--data", filepath.Join(dir, "data"), "--listen", host+":8443",
		"--redirect-listen", host+":8080", "--tls-cert", filepath.Join(dir, "tls.crt"), "--tls-key", filepath.Join(dir, "tls.key")))
	site := "https://" + host + ":8443"
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: ca.trusted(), ForceAttemptHTTP2: true, DisableKeepAlives: true}}
	shows := func(serial int64) error {
		reply, err := client.Get("http://" + host + ":8080/v1/time?from=plain")
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		assert.Equal(t, site+"/v1/time?from=plain", reply.Request.URL.String())
		assert.Equal(t, "HTTP/2.0", reply.Proto)
		assert.Equal(t, "max-age=31536000", reply.Header.Get("Strict-Transport-Security"))
		if shown := reply.TLS.PeerCertificates[0].SerialNumber; shown.Int64() != serial {
			return fmt.Errorf("it shows certificate %s", shown)
		}
		return nil
	}
	eventually(t, func() error { return shows(1) })
	stream, err := client.Post(site+"/v1/stream", "application/json", strings.NewReader(`{"topics": []}`))
	require.NoError(t, err)
	defer stream.Body.Close()

	renewed := ca.issue(2)
	put(renewed, "tls.crt")
	require.Eventually(t, func() bool {
		assert.NoError(t, shows(1), "while the key does not match")
		return strings.Contains(server.log(), "keeping the last certificate")
	}, patience, poll)
	put(renewed, "tls.key")
	eventually(t, func() error { return shows(2) })

	server.terminate(t, patience)
	var events []string
	for lines := bufio.NewScanner(stream.Body); lines.Scan(); {
		events = append(events, lines.Text())
	}
	assert.Contains(t, events, "event: reconnect", "the stream lasted until the server stopped")
}
