package account

import (
	"context"
	"encoding/json"
	"time"

	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// IsBanned says whether a ban holds now.
func (s Standing) IsBanned() bool {
	return s.Banned && (s.BannedUntil.IsZero() || time.Now().Before(s.BannedUntil))
}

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

// Ban shuts a player out and hides their name, until a time or, if that is zero, for good. They are told the reason.
func (d *Directory) Ban(ctx context.Context, id string, until time.Time, reason string) error {
	_, err := d.amend(ctx, id, func(standing *Standing) (err error) {
		standing.Banned, standing.BannedUntil = true, until
		standing.SealedReason, err = d.Seal(ctx, id, reason)
		if err == nil && !until.IsZero() {
			err = d.timedBans().Put(ctx, id, nil, time.Until(until).Truncate(time.Second)+timedBanSlack)
		}
		return err
	})
	return err
}

// Unban lifts a ban.
func (d *Directory) Unban(ctx context.Context, id string) error {
	return d.set(ctx, id, (*Standing).unban)
}

func (s *Standing) unban() { s.Banned, s.BannedUntil, s.SealedReason = false, time.Time{}, nil }

// HideName has Name give "" for a player, or their name again.
func (d *Directory) HideName(ctx context.Context, id string, hidden bool) error {
	return d.set(ctx, id, func(standing *Standing) { standing.NameHidden = hidden })
}

// SetModerator gives a player the moderators' page, or takes it away.
func (d *Directory) SetModerator(ctx context.Context, id string, moderator bool) error {
	return d.set(ctx, id, func(standing *Standing) { standing.Moderator = moderator })
}

func (d *Directory) set(ctx context.Context, id string, edit func(*Standing)) error {
	_, err := d.amend(ctx, id, func(standing *Standing) error {
		edit(standing)
		return nil
	})
	return err
}

// Select lists the players whose stored standing passes a check. It reads them all.
func (d *Directory) Select(ctx context.Context, passes func(Standing) bool) (players []string, _ error) {
	err := d.accounts.Each(ctx, ">", 0, func(id string, data []byte, _ uint64) error {
		var standing Standing
		if json.Unmarshal(data, &standing) == nil && passes(standing) {
			players = append(players, id)
		}
		return nil
	})
	return players, err
}

// timedBanSlack is how long the service may be down after a ban's end, and still announce that end.
const timedBanSlack = time.Hour

// timedBans has a key for each player whose ban has an end.
func (d *Directory) timedBans() vault.Bucket { return vault.NewBucket(d.conn, "timed-ban") }

// announceEndedBans brings back the names of those whose ban has run out.
func (d *Directory) announceEndedBans(ctx context.Context) error {
	return d.timedBans().Each(ctx, ">", 0, func(id string, _ []byte, _ uint64) error {
		found, err := d.person(ctx, id)
		if err != nil || !found.standing.Banned || found.standing.IsBanned() {
			return err
		}
		return d.set(ctx, id, func(standing *Standing) {
			if !standing.IsBanned() {
				standing.unban()
			}
		})
	})
}
