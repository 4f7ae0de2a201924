package account

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"slices"
	"time"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const maxKeys = 20

// StoredKey is a program's key. Its token is not stored.
type StoredKey struct {
	ID string `json:"id"`
	// Digest is the hash of its token.
	Digest  []byte           `json:"digest"`
	Scopes  []protocol.Scope `json:"scopes"`
	Created time.Time        `json:"created"`
	// SealedName is under the player's own key, like Standing.SealedName.
	SealedName []byte `json:"sealed_name"`
}

// newKey is a key that a gateway has made for the holder of a token of that Generation.
type newKey struct {
	Player     string           `json:"player"`
	Generation int              `json:"generation"`
	Name       string           `json:"name"`
	Scopes     []protocol.Scope `json:"scopes"`
	Digest     []byte           `json:"digest"`
}

type keyRemoval struct {
	Player string `json:"player"`
	Key    string `json:"key"`
}

var (
	addKeyQuery    = rpc.Write[newKey, protocol.Key]{Name: "player-add-key"}
	revokeKeyQuery = rpc.Write[keyRemoval, struct{}]{Name: "player-revoke-key"}
	keysQuery      = rpc.Read[string, []protocol.Key]{Name: "player-keys"}
)

func digestOf(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func (s Standing) keyByID(id string) int {
	return slices.IndexFunc(s.Keys, func(key StoredKey) bool { return key.ID == id })
}

func (s Standing) keyByToken(token string) int {
	digest := digestOf(token)
	return slices.IndexFunc(s.Keys, func(key StoredKey) bool { return subtle.ConstantTimeCompare(key.Digest, digest) == 1 })
}

func (d *Directory) addKey(ctx context.Context, asked newKey) (protocol.Key, error) {
	key := protocol.Key{ID: ids.Derive("key", string(asked.Digest)), Name: asked.Name, Scopes: asked.Scopes, Created: time.Now().UTC().Truncate(time.Second)}
	_, err := d.amend(ctx, asked.Player, func(standing *Standing) error {
		switch {
		case standing.Generation != asked.Generation:
			return errRevoked
		case standing.keyByID(key.ID) >= 0:
			return nil
		case len(standing.Keys) >= maxKeys:
			return protocol.Because("too_many", "max", maxKeys).Refuse(protocol.Conflict, "a player has at most %d keys; revoke one first", maxKeys)
		}
		sealed, err := d.Seal(ctx, asked.Player, asked.Name)
		standing.Keys = append(standing.Keys, StoredKey{ID: key.ID, Digest: asked.Digest, Scopes: key.Scopes, Created: key.Created, SealedName: sealed})
		return err
	})
	return key, err
}

// Keys lists a player's keys, oldest first.
func (d *Directory) Keys(ctx context.Context, player string) ([]protocol.Key, error) {
	account, err := d.Existing(ctx, player)
	keys := make([]protocol.Key, len(account.Keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		stored := account.Keys[i]
		keys[i] = protocol.Key{ID: stored.ID, Scopes: stored.Scopes, Created: stored.Created}
		keys[i].Name, err = d.Unseal(ctx, player, stored.SealedName)
	}
	return keys, err
}

// revokeKey goes through the player's log, as every revocation does. A key that is gone already is no error.
func (d *Directory) revokeKey(ctx context.Context, asked keyRemoval) (none struct{}, _ error) {
	account, err := d.Existing(ctx, asked.Player)
	if err != nil || account.keyByID(asked.Key) < 0 {
		return none, err
	}
	return none, d.Order(ctx, asked.Player, sanction.Order{RevokeKey: &sanction.KeyRevoked{Key: asked.Key}}, vault.NewStage())
}

// RemoveKey carries out a key's revocation, unless that has been done.
func (d *Directory) RemoveKey(ctx context.Context, player, key string) error {
	_, err := d.amend(ctx, player, func(standing *Standing) error {
		standing.Keys = slices.DeleteFunc(standing.Keys, func(stored StoredKey) bool { return stored.ID == key })
		return nil
	})
	if protocol.CodeOf(err) == protocol.NotFound {
		return nil // The player's erasure takes every key.
	}
	return err
}
