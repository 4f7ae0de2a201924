package account

import (
	"context"
	"errors"
	"time"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// Account is what a gateway knows of a player. It is zero for one who was erased or never existed.
type Account struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Salt makes the IDs of what the player creates unguessable.
	Salt string `json:"salt"`
	// Created is zero for a player from before it was kept.
	Created   time.Time `json:"created,omitzero"`
	BanReason string    `json:"ban_reason,omitempty"`
	Standing
	sanction.Status
}

// Standing is the part of an account that changes. Most players have none stored.
type Standing struct {
	Generation int `json:"generation,omitempty"`
	// Notices is raised only to give the value a new revision.
	Notices int `json:"notices,omitempty"`
	// SignIns names the kinds of sign-in that are stored for the player, such as a recovery code.
	SignIns []string `json:"sign_ins,omitempty"`
	// Keys are those of the player's programs. A sign-out ends them with the tokens.
	Keys []StoredKey `json:"keys,omitempty"`
	// SealedName replaces the name that the player signed up with. It is under their own key, so
	// erasure also reaches the copies that earlier names have left on disk.
	SealedName []byte `json:"sealed_name,omitempty"`
	// RevokedBy is the request that last raised the generation, at RevokedAt.
	RevokedBy string    `json:"revoked_by,omitempty"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// SignedIn says that the player can get back in without this device's token.
func (s Standing) SignedIn() bool { return len(s.SignIns) > 0 }

var (
	errRevoked = protocol.Refuse(protocol.Unauthenticated, "the token was revoked")
	errErased  = protocol.Because("erased").Refuse(protocol.Unauthenticated, "this player was erased")
)

func (a Account) claims() token.Claims { return token.Claims{Player: a.ID, Generation: a.Generation} }

func (p person) account(id string) Account {
	return Account{ID: id, Name: p.currentName(), Created: p.Created, Salt: ids.Derive("salt", string(p.Key))}
}

// Account reads past the cache. An unknown or erased player's has no ID.
func (d *Directory) Account(ctx context.Context, id string) (Account, error) {
	found, err := d.readPerson(ctx, id)
	if err != nil || !ids.Valid(id) {
		return Account{}, err
	}
	if found.Name == "" {
		// An erasure leaves the moderation log.
		log, err := sanction.Read(ctx, d.conn, id)
		if protocol.CodeOf(err) == protocol.Parked {
			err = nil
		}
		return Account{Status: sanction.Status{Erased: log.Erased, Unrated: log.Unrated}}, err
	}
	account := found.account(id)
	account.Standing, account.Status = found.standing, found.sanctions
	if found.banReason != "" {
		account.BanReason, err = d.Reason(ctx, id, found.banReason)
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

// SetSignIns records which kinds of sign-in a player has, in one batch with the values that make it so.
// Of two rivals, the one that has to try again is asked again.
func (d *Directory) SetSignIns(ctx context.Context, id string, change func() ([]string, []vault.Value, error)) error {
	_, err := d.amendWith(ctx, id, func(standing *Standing) (values []vault.Value, err error) {
		standing.SignIns, values, err = change()
		return values, err
	})
	return err
}

func (d *Directory) amend(ctx context.Context, id string, edit func(*Standing) error) (Account, error) {
	return d.amendWith(ctx, id, func(standing *Standing) ([]vault.Value, error) { return nil, edit(standing) })
}

func (d *Directory) amendWith(ctx context.Context, id string, edit func(*Standing) ([]vault.Value, error)) (Account, error) {
	account, err := d.Existing(ctx, id)
	if err != nil {
		return Account{}, err
	}
	account.Standing, err = vault.UpdateWith(ctx, d.accounts, id, 0, edit)
	if _, refused := errors.AsType[*protocol.Refusal](err); refused {
		return Account{}, err
	}
	// Even a write that timed out may have been stored.
	return account, errors.Join(err, d.Announce(id))
}
