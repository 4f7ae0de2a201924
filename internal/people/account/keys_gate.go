package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

// A key's token is hpk.PLAYER.SECRET.SIGNATURE. The signature lets a gateway refuse a forged one without asking anybody.
const (
	keyPrefix = "hpk."
	// Each new key has the player's streams connect again.
	keysPerSecond = 0.1
	keyBurst      = 60
	// A revoked key is still well signed, so a gateway remembers for a while that it has refused one.
	refusedKeys, refusedFor = 10_000, 10 * time.Second
)

var errNoKey = protocol.Refuse(protocol.Unauthenticated, "there is no such key; it may have been revoked")

// KeyCreated is a new key.
type KeyCreated struct {
	protocol.Key
	Token string `json:"token" doc:"Shown only this once"`
}

// KeyList is a player's keys.
type KeyList struct {
	Keys []protocol.Key `json:"keys" doc:"Oldest first"`
}

type keyRequest struct {
	Body struct {
		Name   string           `json:"name" required:"false" doc:"What it is for; up to 100 characters"`
		Scopes []protocol.Scope `json:"scopes" required:"false" doc:"One or more. Each includes read"`
	}
}

// admitKey is Admit for a key's token.
func (g *Gate) admitKey(ctx context.Context, token string) (Account, *gateway.Key, error) {
	if _, refused := g.refused.GetIfPresent(token); refused || !g.ring.HasSigned(token) {
		return Account{}, nil, errNoKey
	}
	player, _, _ := strings.Cut(strings.TrimPrefix(token, keyPrefix), ".")
	account, at, err := g.keyHolder(ctx, player, func(standing Standing) int { return standing.keyByToken(token) })
	if errors.Is(err, errNoKey) {
		g.refused.Set(token, struct{}{})
	}
	if at < 0 {
		return Account{}, nil, err
	}
	return account, &gateway.Key{ID: account.Keys[at].ID, Scopes: account.Keys[at].Scopes}, err
}

// keyHolder gives a player's account and the place of one of its keys, or -1 with the error. For a banned player it gives all three.
func (g *Gate) keyHolder(ctx context.Context, player string, find func(Standing) int) (_ Account, at int, err error) {
	account, ok := g.cache.get(player)
	// A key from another gateway may be newer than what this one has heard.
	if !ok || account.ID != "" && find(account.Standing) < 0 {
		if account, err = g.ask(ctx, player); err != nil {
			return Account{}, -1, err
		}
	}
	if at = find(account.Standing); at < 0 {
		return Account{}, -1, errNoKey
	}
	account, err = unlessBanned(account, nil)
	return account, at, err
}

func cleanScopes(asked []protocol.Scope) ([]protocol.Scope, error) {
	for _, scope := range asked {
		if !slices.Contains(protocol.Scopes, scope) {
			return nil, protocol.Refuse(protocol.BadOption, "a scope is read, play or organise, not %.40q", scope)
		}
	}
	if len(asked) == 0 {
		return nil, protocol.Refuse(protocol.BadOption, "scopes needs one or more of read, play and organise")
	}
	return slices.DeleteFunc(slices.Clone(protocol.Scopes), func(scope protocol.Scope) bool { return !slices.Contains(asked, scope) }), nil
}

func (g *Gate) createKey(ctx context.Context, caller gateway.Caller, in *keyRequest) (KeyCreated, error) {
	name, badName := names.Clean(in.Body.Name)
	scopes, badScopes := cleanScopes(in.Body.Scopes)
	if err := cmp.Or(badName, badScopes); err != nil {
		return KeyCreated{}, err
	}
	token := g.ring.SignText(keyPrefix + caller.ID + "." + rand.Text())
	key, err := addKeyQuery.Ask(ctx, g.conn, newKey{Player: caller.ID, Generation: caller.Generation, Name: name, Scopes: scopes, Digest: digestOf(token)})
	return KeyCreated{key, token}, err
}

func (g *Gate) revokeKey(ctx context.Context, player, key string) error {
	// Checked here, since the request to the directory may arrive twice.
	account, err := g.ask(ctx, player)
	if err != nil || account.keyByID(key) < 0 {
		return cmp.Or(err, protocol.Refuse(protocol.NotFound, "you have no such key"))
	}
	defer g.drop(player)
	_, err = revokeKeyQuery.Ask(ctx, g.conn, keyRemoval{player, key})
	return err
}

func (g *Gate) mountKeys(gw *gateway.Gateway) {
	creations := gw.NewLimiter(keysPerSecond, keyBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "create-key", Method: http.MethodPost, Path: "/v1/me/keys", Status: http.StatusCreated, SignedIn: true, Stores: true,
		Summary: "Make a key for a program",
	}, func(ctx context.Context, caller gateway.Caller, in *keyRequest) (*gateway.Reply[KeyCreated], error) {
		if err := creations.Allow(caller.ID); err != nil {
			return nil, err
		}
		return gateway.Answer(g.createKey(ctx, caller, in))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "list-keys", Method: http.MethodGet, Path: "/v1/me/keys", SignedIn: true,
		Summary: "The caller's keys",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[KeyList], error) {
		keys, err := keysQuery.Ask(ctx, g.conn, caller.ID)
		return gateway.Answer(KeyList{keys}, err)
	})
	type oneKey struct {
		ID string `path:"id" maxLength:"64"`
	}
	gateway.Handle(gw, gateway.Route{
		Name: "revoke-key", Method: http.MethodDelete, Path: "/v1/me/keys/{id}", SignedIn: true,
		Summary: "Revoke one of the caller's keys",
	}, func(ctx context.Context, caller gateway.Caller, in *oneKey) (*struct{}, error) {
		return nil, g.revokeKey(ctx, caller.ID, in.ID)
	})
}
