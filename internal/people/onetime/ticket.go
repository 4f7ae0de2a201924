// Package onetime makes codes that people can type, and keeps those that work once. Only their hashes are stored.
package onetime

import (
	"context"
	"crypto/sha256"
	"time"

	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// length gives 60 bits.
const length = 12

// Ticket is a code that works once.
type Ticket struct {
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Store keeps the tickets of one purpose, each with the grant that it stands for.
type Store[Grant any] struct {
	Bucket   vault.Bucket
	Lifetime time.Duration
}

type storedTicket[Grant any] struct {
	Grant     Grant     `json:"grant"`
	ExpiresAt time.Time `json:"expires_at"`
	ClaimedBy string    `json:"claimed_by,omitempty"`
}

// ErrUnknown is the answer to a code that does nothing.
var ErrUnknown = protocol.Refuse(protocol.NotFound, "the code is wrong, used or too old")

func (t storedTicket[Grant]) usableBy(claimant string) bool {
	return time.Now().Before(t.ExpiresAt) && (t.ClaimedBy == "" || t.ClaimedBy == claimant)
}

// Issue makes a ticket. Each copy of a request gets the same one.
func (s Store[Grant]) Issue(ctx context.Context, grant Grant) (Ticket, error) {
	random := sha256.Sum256([]byte(rpc.RequestID(ctx)))
	code := Spell(random[:length])
	stored, err := vault.Update(ctx, s.Bucket, Key(code), s.Lifetime, func(t *storedTicket[Grant]) error {
		if t.ExpiresAt.IsZero() {
			t.Grant, t.ExpiresAt = grant, time.Now().Add(s.Lifetime).UTC().Truncate(time.Second)
		}
		return nil
	})
	return Ticket{Code: code, ExpiresAt: stored.ExpiresAt}, err
}

// Peek gives a ticket's grant if the claimant could claim it, and uses nothing up.
func (s Store[Grant]) Peek(ctx context.Context, code, claimant string) (Grant, error) {
	stored, err := vault.Load[storedTicket[Grant]](ctx, s.Bucket, Key(code))
	if err == nil && !stored.usableBy(claimant) {
		err = ErrUnknown
	}
	return stored.Grant, err
}

// Claim uses a ticket up. The same claimant, who must not be "", may claim it again, to retry what it is for.
func (s Store[Grant]) Claim(ctx context.Context, code, claimant string) (Grant, error) {
	stored, err := vault.Update(ctx, s.Bucket, Key(code), s.Lifetime, func(t *storedTicket[Grant]) error {
		if !t.usableBy(claimant) {
			return ErrUnknown
		}
		t.ClaimedBy = claimant
		return nil
	})
	return stored.Grant, err
}
