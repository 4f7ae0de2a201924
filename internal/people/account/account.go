package account

import (
	"context"
	"errors"
	"time"

	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Account is what a gateway knows of a player. It is zero for one who was erased or never existed.
type Account struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Salt makes the IDs of what the player creates unguessable.
	Salt string `json:"salt"`
	// Created is zero for a player from before it was kept.
	Created time.Time `json:"created,omitzero"`
	// BanReason is SealedReason, opened.
	BanReason string `json:"ban_reason,omitempty"`
	Standing
}

// Standing is the part of an account that changes. Most players have none stored.
type Standing struct {
	Generation int  `json:"generation,omitempty"`
	Banned     bool `json:"banned,omitempty"`
	// BannedUntil is zero for a ban with no end. SealedReason is under the player's own key.
	BannedUntil  time.Time `json:"banned_until,omitzero"`
	SealedReason []byte    `json:"sealed_reason,omitempty"`
	NameHidden   bool      `json:"name_hidden,omitempty"`
	Moderator    bool      `json:"moderator,omitempty"`
	// SignIns names the kinds of sign-in that are stored for the player, such as a recovery code.
	SignIns []string `json:"sign_ins,omitempty"`
	// RevokedBy is the request that last raised the generation.
	RevokedBy string `json:"revoked_by,omitempty"`
}

// SignedIn says that the player can get back in without this device's token.
func (s Standing) SignedIn() bool { return len(s.SignIns) > 0 }

var errRevoked = protocol.Refuse(protocol.Unauthenticated, "the token was revoked")

func (a Account) claims() token.Claims { return token.Claims{Player: a.ID, Generation: a.Generation} }

func (p person) account(id string) Account {
	return Account{ID: id, Name: p.Name, Created: p.Created, Salt: ids.Derive("salt", string(p.Key))}
}

// Account reads past the cache.
func (d *Directory) Account(ctx context.Context, id string) (Account, error) {
	found, err := d.readPerson(ctx, id)
	if err != nil || found.Name == "" {
		return Account{}, err
	}
	account := found.account(id)
	account.Standing = found.standing
	if account.SealedReason != nil {
		account.BanReason, err = d.Unseal(ctx, id, account.SealedReason)
	}
	return account, err
}

// Existing is an Account that refuses an unknown player.
func (d *Directory) Existing(ctx context.Context, id string) (Account, error) {
	account, err := d.Account(ctx, id)
	if err == nil && account.ID == "" {
		err = protocol.Refuse(protocol.NotFound, "there is no player %q", id)
	}
	return account, err
}

// revoke ends every token of a player, if the one that asks still holds.
func (d *Directory) revoke(ctx context.Context, claims token.Claims) (Account, error) {
	return d.amend(ctx, claims.Player, func(standing *Standing) error {
		request := bus.RequestID(ctx)
		if standing.RevokedBy == request {
			return nil
		}
		if standing.Generation != claims.Generation {
			return errRevoked
		}
		standing.Generation, standing.RevokedBy = standing.Generation+1, request
		return nil
	})
}

func (d *Directory) amend(ctx context.Context, id string, edit func(*Standing) error) (Account, error) {
	account, err := d.Existing(ctx, id)
	if err != nil {
		return Account{}, err
	}
	account.Standing, err = bus.Update(ctx, d.accounts, id, 0, edit)
	if _, refused := errors.AsType[*protocol.Refusal](err); refused {
		return Account{}, err
	}
	// Even a write that timed out may have been stored.
	return account, errors.Join(err, d.Announce(id))
}
