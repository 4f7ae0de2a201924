package account

import (
	"context"
	"errors"
	"time"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// BanRefusal tells a banned player why, and until when.
func (a Account) BanRefusal() error {
	detail := "the operator has banned this player"
	cause := protocol.Because("banned_for_good", "note", a.BanReason)
	if !a.BannedUntil.IsZero() {
		detail += " until " + a.BannedUntil.UTC().Format(time.RFC3339)
		cause = protocol.Because("banned_until", "note", a.BanReason, "until", a.BannedUntil)
	}
	if a.BanReason != "" {
		detail += ": " + a.BanReason
	}
	return cause.Refuse(protocol.Banned, "%s", detail)
}

// Reason opens what a moderator wrote about a player. It is empty once the player is erased.
func (d *Directory) Reason(ctx context.Context, player, key string) (reason string, _ error) {
	sealed, _, err := sanction.Reasons(d.conn).Get(ctx, player+"."+key)
	if err == nil {
		reason, err = d.Unseal(ctx, player, sealed)
	}
	if errors.Is(err, bus.ErrNotFound) || errors.Is(err, ErrErased) {
		return "", nil
	}
	return reason, err
}

// Handlers tell every process of a change in a moderation log, end tokens and keys, and remove an erased player's name and key.
func (d *Directory) Handlers() []reactor.Handler {
	return []reactor.Handler{
		reactor.When("announce", func(line *sanction.Acted) bool { return line.On == sanction.Player }, announce[*sanction.Acted](d)),
		reactor.On("announce", announce[*sanction.BanEnded](d)),
		reactor.On("announce", announce[*sanction.Erased](d)),
		reactor.On("sign-out", func(ctx context.Context, cause reactor.Cause[*sanction.SignedOut]) error {
			return d.EndTokens(ctx, cause.ID, cause.Event, cause.At)
		}),
		reactor.On("revoke-key", func(ctx context.Context, cause reactor.Cause[*sanction.KeyRevoked]) error {
			return d.RemoveKey(ctx, cause.ID, cause.Event.Key)
		}),
		OnErasure("account", func(ctx context.Context, id string) error {
			return errors.Join(d.people.Shred(ctx, id), d.accounts.Put(ctx, id, []byte("{}"), 0), sanction.Reasons(d.conn).ShredAll(ctx, id+".*"))
		}),
	}
}

func announce[Event any](d *Directory) func(context.Context, reactor.Cause[Event]) error {
	return func(ctx context.Context, cause reactor.Cause[Event]) error { return d.NoteChange(ctx, cause.ID) }
}

// Order sends an order to a subject's moderation log, and waits for all that follows from it.
func (d *Directory) Order(ctx context.Context, subject string, order sanction.Order, stage *vault.Stage) error {
	if _, err := stage.Send(ctx, d.conn, sanction.Command(subject, rpc.RequestID(ctx), order)); err != nil {
		return err
	}
	d.forget(subject)
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	return reactor.Settle(ctx, d.conn, sanction.Log(subject))
}

// CachedInGoodStanding never waits. It says false for a player who is banned or erased, or would have to be read.
func (d *Directory) CachedInGoodStanding(id string) bool {
	found, cached := d.cache.get(id)
	return cached && !found.sanctions.IsBanned() && !found.sanctions.Erased
}

// IsBanned may answer from the cache.
func (d *Directory) IsBanned(ctx context.Context, id string) (bool, error) {
	found, err := d.person(ctx, id)
	return found.sanctions.IsBanned(), err
}
