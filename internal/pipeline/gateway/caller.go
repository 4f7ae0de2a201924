package gateway

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"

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

var errNoToken = protocol.Refuse(protocol.Unauthenticated, "this needs a token; get one from POST /v1/players")

func tokenOf(r *http.Request) (token string, offered bool) {
	if header := r.Header.Get("Authorization"); header != "" {
		scheme, token, _ := strings.Cut(header, " ")
		if !strings.EqualFold(scheme, "Bearer") {
			return "", true
		}
		return strings.TrimSpace(token), true
	}
	for _, offer := range listed(r.Header.Values("Sec-WebSocket-Protocol")) {
		if token, ok := strings.CutPrefix(offer, "bearer."); ok {
			return token, true
		}
	}
	return "", false
}

func listed(headers []string) []string {
	var items []string
	for _, header := range headers {
		for item := range strings.SplitSeq(header, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}

// addressOf follows X-Forwarded-For from the right, only as far as our own proxies vouch for it.
func (g *Gateway) addressOf(r *http.Request) string {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return r.RemoteAddr
	}
	address := peer.Addr().Unmap()
	for _, hop := range slices.Backward(listed(r.Header.Values("X-Forwarded-For"))) {
		trusted := slices.ContainsFunc(g.config.TrustedProxies, func(proxies netip.Prefix) bool { return proxies.Contains(address) })
		forwarded, err := netip.ParseAddr(hop)
		if !trusted || err != nil {
			break
		}
		address = forwarded.Unmap()
	}
	if address.Is6() {
		// One household holds a whole /64.
		network, _ := address.Prefix(64)
		return network.String()
	}
	return address.String()
}
