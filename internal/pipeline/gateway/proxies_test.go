package gateway

import (
	"log/slog"
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAForwardedAddressCountsOnlyAsFarAsOurProxiesVouchForIt(t *testing.T) {
	p := trusting(0, "10.0.0.0/8")
	for _, c := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1:5", "198.51.100.1", "192.0.2.1"},
		{"10.0.0.1:5", "198.51.100.1", "198.51.100.1"},
		{"10.0.0.1:5", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"},
		{"10.0.0.1:5", "198.51.100.1:4711", "198.51.100.1"},
		{"10.0.0.1:5", "[2001:db8::1]:4711, 10.0.0.2:80", "2001:db8::/64"},
		{"10.0.0.1:5", "10.7.7.7", "10.7.7.7"},
		{"10.0.0.1:5", "198.51.100.1, nonsense", "10.0.0.1"},
		{"[::ffff:10.0.0.1]:5", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"},
	} {
		assert.Equal(t, c.want, p.callerOf(forwarded(c.peer, c.forwarded)).Address, "%+v", c)
	}
}

func TestAClientAmongTheProxiesCannotClaimAnotherAddress(t *testing.T) {
	for _, c := range []struct {
		hops            int
		forwarded, want string
	}{
		{1, "198.51.100.1, 10.7.7.7", "10.7.7.7"},
		{1, "", "10.0.0.1"},
		{2, "198.51.100.1, 10.7.7.7, 10.0.0.2", "10.7.7.7"},
		{2, "203.0.113.9, 198.51.100.1", "198.51.100.1"},
		{2, "10.7.7.7", "10.7.7.7"},
	} {
		assert.Equal(t, c.want, trusting(c.hops, "10.0.0.0/8").callerOf(forwarded("10.0.0.1:5", c.forwarded)).Address, "%+v", c)
	}
}

func TestOnlyANearbyPeerThatKeepsForwardingIsTakenForAProxy(t *testing.T) {
	for peer, isProxy := range map[string]bool{
		"127.0.0.1:5": true, "[::1]:5": true, "192.168.1.2:5": true, "100.64.0.9:5": true, "[fd00::1]:5": true,
		"192.0.2.1:5": false, "[2001:db8::1]:5": false, "10.0.0.1:5": false,
	} {
		g := &Gateway{proxies: trusting(0, "10.0.0.0/8")}
		direct := g.proxies.callerOf(forwarded(peer, ""))
		assert.NotEmpty(t, g.proxies.callerOf(forwarded(peer, "198.51.100.1")).Network(), "one header from %s", peer)
		assert.False(t, g.SeesUnnamedProxy(), peer)
		for range proxyRequests {
			g.proxies.callerOf(forwarded(peer, "198.51.100.2"))
		}
		later := g.proxies.callerOf(forwarded(peer, ""))
		assert.Equal(t, isProxy, g.SeesUnnamedProxy(), peer)
		assert.Equal(t, isProxy, later.Network() == "", peer)
		assert.Equal(t, direct.Address, later.Address, "its limits stay")
	}
}

func trusting(hops int, network string) *proxies {
	return newProxies(Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix(network)}, TrustedHops: hops}, slog.New(slog.DiscardHandler))
}

func forwarded(peer, header string) *http.Request {
	return &http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": {header}}}
}
