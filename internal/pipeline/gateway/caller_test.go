package gateway

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAForwardedAddressCountsOnlyAsFarAsOurProxiesVouchForIt(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	g := &Gateway{config: Config{TrustedProxies: proxies}, forwarded: forwardedBy(proxies)}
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
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		assert.Equal(t, c.want, g.addressOf(request), "%+v", c)
	}
}
