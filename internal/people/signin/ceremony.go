package signin

import (
	"context"

	"github.com/go-webauthn/webauthn/webauthn"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// ceremony is what the service remembers between a sign-in's first request and its second, which
// may reach another gateway. Its code is known only to the browser that began it, and works once.
type ceremony struct {
	Kind string `json:"kind"`
	// Player is adding a method. It is empty for a sign-in.
	Player string `json:"player,omitempty"`
	Origin string `json:"origin"`

	Passkey *webauthn.SessionData `json:"passkey,omitempty"`

	State    string `json:"state,omitempty"`
	Nonce    string `json:"nonce,omitempty"`
	Verifier string `json:"verifier,omitempty"`
}

var errNoCeremony = protocol.Because("sign_in_expired").Refuse(protocol.Forbidden, "this sign-in is used, too old or another's; begin again")

func (s *Store) begin(ctx context.Context, begun ceremony) (onetime.Ticket, error) {
	return s.ceremonies.Issue(ctx, begun)
}

func (s *Store) finish(ctx context.Context, code string) (ceremony, error) {
	begun, err := s.ceremonies.Claim(ctx, code, rpc.RequestID(ctx))
	if protocol.CodeOf(err) == protocol.NotFound {
		err = errNoCeremony
	}
	return begun, err
}

// newCeremony is for the caller to add a method or, if they are a stranger, to sign in.
func (r *routes) newCeremony(kind string, caller gateway.Caller, visit gateway.Visit) (ceremony, error) {
	origin, err := r.gateway.OwnOrigin(visit)
	if err != nil {
		return ceremony{}, err
	}
	if public := r.gateway.PublicURL(); public != "" && origin != public {
		return ceremony{}, protocol.Because("other_address", "address", public).Refuse(protocol.Forbidden, "this works only at %s", public)
	}
	return ceremony{Kind: kind, Player: caller.ID, Origin: origin}, r.ceremonies.Allow(caller.Address)
}

// takeCeremony uses a ceremony up, whether or not its proof then holds.
func (r *routes) takeCeremony(ctx context.Context, kind string, caller gateway.Caller, code string) (ceremony, error) {
	if err := r.ceremonies.Allow(caller.Address); err != nil {
		return ceremony{}, err
	}
	begun, err := finishQuery.Ask(ctx, r.gateway.Bus, code)
	if err == nil && (begun.Kind != kind || begun.Player != caller.ID) {
		err = errNoCeremony
	}
	return begun, err
}
