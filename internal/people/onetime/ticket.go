// Package onetime makes codes that people can type, and keeps those that work once. Only their hashes are stored.
package onetime

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// length gives 60 bits.
const length = 12

// Ticket is a code that works once.
type Ticket struct {
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Book keeps the tickets of one purpose, each with the grant that it stands for.
type Book[Grant any] struct {
	Bucket   bus.Bucket
	Lifetime time.Duration
}

type stub[Grant any] struct {
	Grant     Grant     `json:"grant"`
	ExpiresAt time.Time `json:"expires_at"`
	ClaimedBy string    `json:"claimed_by,omitempty"`
}

var errNoTicket = protocol.Refuse(protocol.NotFound, "the code is wrong, used or too old")

// Issue makes a ticket.
func (b Book[Grant]) Issue(ctx context.Context, grant Grant) (Ticket, error) {
	random := make([]byte, length)
	_, _ = rand.Read(random)
	ticket := Ticket{Code: Spell(random), ExpiresAt: time.Now().Add(b.Lifetime).UTC().Truncate(time.Second)}
	return ticket, b.write(ctx, Key(ticket.Code), stub[Grant]{Grant: grant, ExpiresAt: ticket.ExpiresAt}, 0)
}

// Peek gives a ticket's grant if the claimant could claim it, and uses nothing up.
func (b Book[Grant]) Peek(ctx context.Context, code, claimant string) (Grant, error) {
	found, _, err := b.read(ctx, Key(code), claimant)
	return found.Grant, err
}

// Claim uses a ticket up. The same claimant, who must not be "", may claim it again, to retry what it is for.
func (b Book[Grant]) Claim(ctx context.Context, code, claimant string) (Grant, error) {
	for {
		found, revision, err := b.read(ctx, Key(code), claimant)
		if err != nil || found.ClaimedBy != "" {
			return found.Grant, err
		}
		found.ClaimedBy = claimant
		if err := b.write(ctx, Key(code), found, revision); !errors.Is(err, bus.ErrConflict) {
			return found.Grant, err
		}
	}
}

func (b Book[Grant]) read(ctx context.Context, key, claimant string) (stub[Grant], uint64, error) {
	var found stub[Grant]
	data, revision, err := b.Bucket.Get(ctx, key)
	if err == nil {
		err = json.Unmarshal(data, &found)
	}
	usable := time.Now().Before(found.ExpiresAt) && (found.ClaimedBy == "" || found.ClaimedBy == claimant)
	if errors.Is(err, bus.ErrNotFound) || err == nil && !usable {
		return stub[Grant]{}, 0, errNoTicket
	}
	return found, revision, err
}

func (b Book[Grant]) write(ctx context.Context, key string, value stub[Grant], revision uint64) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return b.Bucket.Update(ctx, key, data, b.Lifetime, revision)
}
