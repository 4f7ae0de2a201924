package account

import (
	"context"
	"time"

	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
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
	return d.amend(ctx, asked.Player, func(standing *Standing) error {
		behind := standing.Generation - asked.Generation
		if behind == 1 && standing.RevokedBy == request && time.Since(standing.RevokedAt) < repeatWindow {
			return nil
		}
		if behind != 0 {
			return errRevoked
		}
		standing.Generation++
		standing.RevokedBy, standing.RevokedAt = request, time.Now().UTC()
		return nil
	})
}

// SignOutOthers revokes all of a player's tokens and transfer codes, and gives a new token. If the
// reply is lost, the same token and key get another.
func (g *Gate) SignOutOthers(ctx context.Context, signed, idempotencyKey string) (Identity, error) {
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
