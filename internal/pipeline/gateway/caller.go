package gateway

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/realclientip/realclientip-go"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Caller is who sent a request. A spectator with no token has no ID.
type Caller struct {
	ID   string
	Name string
	// Generation is that of the caller's token.
	Generation int
	// Salt is a secret of the player's, which no client sees.
	Salt string
	// Address is the client's IPv4 address or IPv6 network, for rate limits. The gateway sets it.
	Address string
}

// NewID names something that the caller creates. The same Idempotency-Key gives the same ID, which
// nobody else can guess, however weak the key.
func (c Caller) NewID(kind, idempotencyKey string) string {
	if idempotencyKey == "" {
		return ids.New()
	}
	return ids.Derive(kind, c.ID, c.Salt, idempotencyKey)
}

type callerKey struct{}

// CallerOf is the caller of the request that ctx belongs to.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// ErrNoToken refuses a caller who has not signed in.
var ErrNoToken = protocol.Refuse(protocol.Unauthenticated, "this needs a token; get one from POST /v1/players")

func tokenOf(r *http.Request) (token string, offered bool) {
	if header := r.Header.Get("Authorization"); header != "" {
		scheme, token, _ := strings.Cut(header, " ")
		if !strings.EqualFold(scheme, "Bearer") {
			return "", true
		}
		return strings.TrimSpace(token), true
	}
	for offer := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
		if token, ok := strings.CutPrefix(strings.TrimSpace(offer), "bearer."); ok {
			return token, true
		}
	}
	return "", false
}

// forwardedBy reads X-Forwarded-For from the right, only as far as our own proxies vouch for it. A client
// inside their network is the last hop.
func forwardedBy(proxies []netip.Prefix) realclientip.Strategy {
	var ranges []net.IPNet
	for _, prefix := range proxies {
		ranges = append(ranges, net.IPNet{IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen())})
	}
	return realclientip.NewChainStrategy(
		realclientip.Must(realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", ranges)),
		realclientip.Must(realclientip.NewRightmostTrustedCountStrategy("X-Forwarded-For", 1)),
	)
}

func (g *Gateway) addressOf(r *http.Request) string {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return r.RemoteAddr
	}
	address := peer.Addr().Unmap()
	if slices.ContainsFunc(g.config.TrustedProxies, func(proxies netip.Prefix) bool { return proxies.Contains(address) }) {
		if forwarded, err := netip.ParseAddr(g.forwarded.ClientIP(r.Header, "")); err == nil {
			address = forwarded.Unmap()
		}
	}
	if address.Is6() {
		// One household holds a whole /64.
		network, _ := address.Prefix(64)
		return network.String()
	}
	return address.String()
}
