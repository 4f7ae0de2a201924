package signin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/gateway"
)

const (
	// Ceremonies are limited by address, with room for a hall of players. Each takes two requests.
	ceremoniesPerSecond = 2
	ceremonyBurst       = 4000
	changesPerSecond    = 0.1
	changeBurst         = 60
)

type routes struct {
	gateway             *gateway.Gateway
	gate                *account.Gate
	ceremonies, changes *gateway.Limiter
	// provider is nil if the operator has set none up.
	provider *provider
}

// Offer says which ways to sign in the site has, besides passkeys and recovery codes.
type Offer struct {
	Provider string `json:"provider,omitempty" doc:"The name of the site's OpenID Connect provider, if it has one"`
}

// MethodList is a player's ways to sign in.
type MethodList struct {
	Methods []Method `json:"methods" doc:"Oldest first"`
}

type identityReply = gateway.Reply[account.Identity]

// Mount adds the routes that sign in, and those that add and remove the ways to.
func Mount(gw *gateway.Gateway, gate *account.Gate, config ProviderConfig) {
	r := &routes{
		gateway: gw, gate: gate, provider: newProvider(config),
		ceremonies: gw.NewLimiter(ceremoniesPerSecond, ceremonyBurst), changes: gw.NewLimiter(changesPerSecond, changeBurst),
	}
	r.mountRecovery()
	r.mountPasskeys()
	r.mountProvider()
	gateway.Handle(gw, gateway.Route{
		Name: "get-sign-in-offer", Method: http.MethodGet, Path: "/v1/sign-in", AnyToken: true,
		Summary: "See whether the site has an OpenID Connect provider",
	}, func(context.Context, gateway.Caller, *struct{}) (*gateway.Reply[Offer], error) {
		return gateway.Answer(Offer{config.name()}, nil)
	})
	gateway.Handle(gw, gateway.Route{
		Name: "list-sign-ins", Method: http.MethodGet, Path: "/v1/me/sign-ins", SignedIn: true,
		Summary: "The caller's ways to sign in",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[MethodList], error) {
		methods, err := listQuery.Ask(ctx, gw.Bus, caller.ID)
		return gateway.Answer(MethodList{methods}, err)
	})
	type oneMethod struct {
		ID string `path:"id" maxLength:"64"`
	}
	gateway.Handle(gw, gateway.Route{
		Name: "remove-sign-in", Method: http.MethodDelete, Path: "/v1/me/sign-ins/{id}", SignedIn: true,
		Summary: "Remove one of the caller's ways to sign in",
	}, func(ctx context.Context, caller gateway.Caller, in *oneMethod) (*struct{}, error) {
		if err := r.changes.Allow(caller.ID); err != nil {
			return nil, err
		}
		_, err := removeQuery.Ask(ctx, gw.Bus, removal{caller.ID, in.ID})
		return nil, err
	})
}

func (r *routes) add(ctx context.Context, added proof) (Method, error) {
	if err := r.changes.Allow(added.Player); err != nil {
		return Method{}, err
	}
	return addQuery.Ask(ctx, r.gateway.Bus, added)
}

// holderOf gives the refusal unknown for a proof that signs nobody in.
func (r *routes) holderOf(ctx context.Context, shown proof, unknown error) (holder, error) {
	found, err := findQuery.Ask(ctx, r.gateway.Bus, shown)
	if err == nil && found.Account.ID == "" {
		err = unknown
	}
	return found, err
}

// admit gives a token to a player who has proved who they are.
func (r *routes) admit(player account.Account) (*identityReply, error) {
	if player.IsBanned() {
		return nil, player.BanRefusal()
	}
	return gateway.Answer(r.gate.Renew(player))
}

func digestOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}
