package account

import (
	"context"
	"strings"
	"time"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// repeatWindow is how long a revoked token can repeat the request that revoked it.
const repeatWindow = 10 * time.Minute

type revocation struct {
	token.Claims
	// Key is a hash of the request's Idempotency-Key, if it has one.
	Key string `json:"key,omitempty"`
}

// revoke ends every token of a player, if the one that asks still holds.
func (d *Directory) revoke(ctx context.Context, asked revocation) (Account, error) {
	request := asked.Key
	if request == "" {
		request = rpc.RequestID(ctx)
	}
	account, err := d.Account(ctx, asked.Player)
	switch {
	case err != nil:
		return Account{}, err
	case account.ID == "":
		return Account{}, errRevoked
	case account.IsBanned():
		return Account{}, account.BanRefusal()
	}
	if account.Generation == asked.Generation {
		order := sanction.Order{SignOut: &sanction.SignedOut{Generation: asked.Generation + 1, Request: request}}
		if err := d.Order(ctx, asked.Player, order, vault.NewStage()); err != nil {
			return Account{}, err
		}
		if account, err = d.Account(ctx, asked.Player); err != nil {
			return Account{}, err
		}
	}
	// Of two rivals, only the one that raised the generation gets a token.
	if account.Generation != asked.Generation+1 || account.RevokedBy != request || time.Since(account.RevokedAt) >= repeatWindow {
		return Account{}, errRevoked
	}
	return account, nil
}

// EndTokens carries out a sign-out that was decided at the given time, unless that has been done.
func (d *Directory) EndTokens(ctx context.Context, player string, out *sanction.SignedOut, at time.Time) error {
	_, err := d.amend(ctx, player, func(standing *Standing) error {
		if standing.Generation < out.Generation {
			standing.Generation, standing.RevokedBy, standing.RevokedAt = out.Generation, out.Request, at.UTC()
			// Whoever had stolen a token may have made a key with it.
			standing.Keys = nil
		}
		return nil
	})
	if protocol.CodeOf(err) == protocol.NotFound {
		return nil
	}
	return err
}

// SignOutOthers revokes all of a player's tokens, keys and transfer codes, and gives a new token. If the
// reply is lost, the same token and key get another.
func (g *Gate) SignOutOthers(ctx context.Context, signed, idempotencyKey string) (Identity, error) {
	if strings.HasPrefix(signed, keyPrefix) {
		return Identity{}, gateway.ErrNotForKeys
	}
	claims, err := g.ring.Verify(signed)
	if err != nil {
		return Identity{}, err
	}
	asked := revocation{Claims: claims}
	if idempotencyKey != "" {
		asked.Key = ids.Derive("sign-out-others", idempotencyKey)
	}
	defer g.cache.drop(claims.Player)
	raised, err := revokeQuery.Ask(ctx, g.conn, asked)
	if err != nil {
		return Identity{}, err
	}
	return g.Renew(raised)
}
