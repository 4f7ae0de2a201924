package entry

import (
	"context"
	"errors"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

const (
	// tagLifetime outlasts any tournament's entry, and bounds how long an address could be tested against its hash.
	tagLifetime = 180 * 24 * time.Hour
	maxNewTags  = 10_000
)

// tags stand in a tournament's log for networks, and for accounts at the provider. A tag is random, and is
// found under a keyed hash of what it stands for. So once that value is shredded, the log's copy leads nowhere.
type tags struct {
	// stored has TOURNAMENT.HASH.STAGE.
	stored vault.Bucket
	// minted gives a hall that joins all at once one tag, before any of them has stored it.
	minted *cache.Cache[string, string]
}

func newTags(conn *bus.Conn) tags {
	return tags{vault.NewBucket(conn, "tournament-tag"), cache.New[string, string](cache.Options{Size: maxNewTags, Lifetime: time.Minute})}
}

// of gives a tag, and stages it unless the log has it already.
func (g tags) of(ctx context.Context, t *service.Tournament, stage *vault.Stage, subject string) (string, error) {
	key := t.ID + "." + t.Key.Hash(subject)
	tag, err := g.minted.Get(ctx, key, func(ctx context.Context, key string) (string, error) {
		stored, err := g.stored.Last(ctx, key+".*")
		if errors.Is(err, bus.ErrNotFound) {
			return ids.New(), nil
		}
		return string(stored), err
	})
	var logged bool
	t.View(func(state *rules.State) { logged = state.HasTag(tag) })
	if err == nil && !logged {
		stage.Add(g.stored.Value(key+"."+stage.ID, []byte(tag), tagLifetime))
	}
	return tag, err
}

// shred forgets what some tags stand for.
func (g tags) shred(ctx context.Context, tournament string, unused []string) error {
	if len(unused) == 0 {
		return nil
	}
	defer g.minted.InvalidateAll()
	return g.stored.Each(ctx, tournament+".>", 0, func(key string, tag []byte, _ uint64) error {
		if slices.Contains(unused, string(tag)) {
			return g.stored.Shred(ctx, key)
		}
		return nil
	})
}
