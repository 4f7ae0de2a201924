// Package outbound makes the requests whose address a user has chosen: webhooks and pushes. They reach only the
// public internet over HTTPS, and the networks that the operator has allowed.
//
// Such an address is a secret, so no error of this package quotes it.
package outbound

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"code.dny.dev/ssrf"

	"hellapagos/internal/protocol"
)

const (
	maxURLBytes   = 2048
	lookUpTimeout = 2 * time.Second
)

var public = ssrf.New()

// Allowed are the private networks that may be reached, over plain HTTP too.
type Allowed []netip.Prefix

// Permits says whether an address may be connected to, with TLS or without.
func (a Allowed) Permits(address netip.Addr, withTLS bool) bool {
	address = address.Unmap()
	isAllowed := slices.ContainsFunc(a, func(network netip.Prefix) bool { return network.Contains(address) })
	return isAllowed || withTLS && address.IsValid() && public.SafeAddr(address) == nil
}

// Check refuses a URL that surely cannot be used, and names the field that it came in. What a host's name
// stands for may change, so each connection is checked again.
func (a Allowed) Check(ctx context.Context, field, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || len(address) > maxURLBytes {
		return protocol.Because("address_malformed", "field", field).Refuse(protocol.BadOption,
			"%s must be a whole HTTPS address of up to %d bytes, such as https://example.org/hook", field, maxURLBytes)
	}
	if parsed.Scheme != "https" && (parsed.Scheme != "http" || !a.holds(ctx, parsed.Hostname())) {
		return protocol.Because("address_not_https", "field", field).Refuse(protocol.BadOption,
			"%s is not HTTPS: it must begin with https://, unless the site's operator has allowed its network", field)
	}
	if ip, isLiteral := literal(parsed.Hostname()); isLiteral && !a.Permits(ip, true) {
		return protocol.Because("address_private", "field", field).Refuse(protocol.BadOption,
			"%s is a private, loopback or link-local address, which the site's operator has not allowed", field)
	}
	return nil
}

// holds says whether a host is in an allowed network.
func (a Allowed) holds(ctx context.Context, host string) bool {
	inside := func(ip netip.Addr) bool { return a.Permits(ip, false) }
	if ip, isLiteral := literal(host); isLiteral || len(a) == 0 {
		return inside(ip)
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	found, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	return slices.ContainsFunc(found, inside)
}

func literal(host string) (netip.Addr, bool) {
	ip, err := netip.ParseAddr(strings.TrimSuffix(host, "."))
	return ip, err == nil
}
