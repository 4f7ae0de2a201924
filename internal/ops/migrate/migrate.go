// Package migrate brings stored data to this release's format. Logs are never rewritten: only the vault and the results change.
// Every step can be cut short and done again, also by two processes at once.
package migrate

import (
	"context"
	"errors"
	"strings"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/pipeline/vault"
)

// tagLifetime is that of a network's tag in format 2.
const tagLifetime = 180 * 24 * time.Hour

// derived are the buckets of formats 1 and 2 that a projection or the reactor has replaced.
var derived = []string{"tournament-of", "tournament-public", "tournament-ended", "tournament-repeat", "season-event", "timed-ban"}

// ToFormat3 migrates formats 1 and 2. No coordinator may be running.
func ToFormat3(ctx context.Context, conn *bus.Conn) error {
	if err := errors.Join(moveModeration(ctx, conn), moveNetworkTags(ctx, conn), results.Migrate(ctx, conn)); err != nil {
		return err
	}
	for _, bucket := range derived {
		if err := conn.Store().Purge(ctx, "kv."+bucket+".>", 0); err != nil {
			return err
		}
	}
	return nil
}

// moveNetworkTags gives each key the last part that a staged value has.
func moveNetworkTags(ctx context.Context, conn *bus.Conn) error {
	old, tags := vault.NewBucket(conn, "tournament-network"), vault.NewBucket(conn, "tournament-tag")
	return conn.Store().Read(ctx, "kv.tournament-network.>", 0, func(tag bus.Message) error {
		key := strings.TrimPrefix(tag.Subject, "kv.tournament-network.")
		if left := time.Until(tag.Time.Add(tagLifetime)).Truncate(time.Second); left > 0 {
			// A second Put would leave a copy on disk that no erasure reaches.
			if err := tags.Create(ctx, key+".migrated", tag.Data, left); err != nil && !errors.Is(err, bus.ErrConflict) {
				return err
			}
		}
		return old.Shred(ctx, key)
	})
}
