package outbound_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/protocol"
)

var loopback = outbound.Allowed{netip.MustParsePrefix("127.0.0.0/8")}

// Permits is a pure function, so nothing is connected to.
func TestOnlyPublicAddressesAndAllowedNetworksArePermitted(t *testing.T) {
	var none outbound.Allowed
	for _, private := range strings.Fields(`0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1
		224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:10.1.2.3 64:ff9b::a01:203 2002:a01:203::1`) {
		assert.False(t, none.Permits(netip.MustParseAddr(private), true), private)
	}
	for _, public := range strings.Fields(`11.0.0.1 172.32.0.1 2a00::1 ::ffff:11.0.0.1`) {
		assert.True(t, none.Permits(netip.MustParseAddr(public), true), public)
		assert.False(t, loopback.Permits(netip.MustParseAddr(public), false), "%s, without TLS", public)
	}
	assert.True(t, loopback.Permits(netip.MustParseAddr("127.0.0.2"), false))
	assert.False(t, loopback.Permits(netip.MustParseAddr("10.1.2.3"), true))
}

// With no allowed network, Check looks up no name.
func TestABadAddressIsRefusedByItsCauseAndNotQuoted(t *testing.T) {
	for address, reason := range map[string]string{
		"club.example/secret":                                   "address_malformed",
		"https:///secret":                                       "address_malformed",
		"https://club.example/secret\n":                         "address_malformed",
		"https://club.example/" + strings.Repeat("secret", 400): "address_malformed",
		"http://club.example/secret":                            "address_not_https",
		"ftp://club.example/secret":                             "address_not_https",
		"http://127.0.0.1/secret":                               "address_not_https",
		"https://127.0.0.1/secret":                              "address_private",
		"https://[::1]:8443/secret":                             "address_private",
	} {
		err := outbound.Allowed{}.Check(t.Context(), "url", address)
		require.Error(t, err, address)
		assert.Equal(t, reason, protocol.AsRefusal(err).Reason, address)
		assert.NotContains(t, err.Error(), "secret")
	}
	assert.NoError(t, outbound.Allowed{}.Check(t.Context(), "url", "https://club.example/secret"))
	assert.NoError(t, loopback.Check(t.Context(), "url", "http://127.0.0.1:9/secret"))
}

func TestAConnectionIsCheckedAsItIsMadeAndNoRedirectIsFollowed(t *testing.T) {
	var requests atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "7")
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer receiver.Close()
	send := func(allowed outbound.Allowed, address string) outbound.Outcome {
		client := outbound.New(allowed, prometheus.NewRegistry())
		defer client.Close()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, nil)
		require.NoError(t, err)
		return client.Send("webhook", request)
	}
	byName := strings.Replace(receiver.URL, "127.0.0.1", "localhost", 1)
	for _, address := range []string{receiver.URL, byName, strings.Replace(byName, "http:", "https:", 1)} {
		assert.Equal(t, outbound.Outcome{Failure: outbound.Forbidden}, send(nil, address), address)
	}
	assert.Zero(t, requests.Load())

	assert.Equal(t, outbound.Outcome{Status: http.StatusTemporaryRedirect, RetryAfter: 7 * time.Second}, send(loopback, receiver.URL))
	assert.EqualValues(t, 1, requests.Load())

	selfSigned := httptest.NewTLSServer(http.NotFoundHandler())
	defer selfSigned.Close()
	assert.Equal(t, outbound.BadCertificate, send(loopback, selfSigned.URL).Failure)
}
