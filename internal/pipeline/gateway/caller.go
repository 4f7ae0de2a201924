package gateway

import (
	"context"
	"net/http"
	"strings"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Caller is who sent a request. A spectator with no token has no ID.
type Caller struct {
	ID   string
	Name string
	// Generation is that of the caller's token.
	Generation int
	// Key is nil for a player's own token.
	Key *Key
	// Salt is a secret of the player's, which no client sees.
	Salt string
	// Address is the client's IPv4 address or IPv6 network, for rate limits. The gateway sets it.
	Address            string
	behindUnnamedProxy bool
}

// Network is the caller's Address, or empty if that is a proxy's and says nothing of where they are.
func (c Caller) Network() string {
	if c.behindUnnamedProxy {
		return ""
	}
	return c.Address
}

// Payer is whose storage budget the caller spends.
func (c Caller) Payer() budget.Payer { return budget.Payer{Player: c.ID, Network: c.Address} }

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
