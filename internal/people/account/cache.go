package account

import (
	"context"
	"time"

	"hellapagos/internal/pipeline/cache"

	"hellapagos/internal/pipeline/bus"
)

const (
	cachedPlayers = 250_000
	// cacheLifetime bounds the harm of a broadcast that was lost on the way.
	cacheLifetime = 5 * time.Minute
	loadTimeout   = 5 * time.Second
)

// playerCache keeps something of each recent player, until a broadcast says that it changed.
type playerCache[Value any] struct {
	conn    *bus.Conn
	entries *cache.Cache[string, cached[Value]]
}

type cached[Value any] struct {
	value Value
	// reconnects exposes an entry from before a lost connection, during which broadcasts were missed.
	reconnects uint64
}

func newCache[Value any](conn *bus.Conn) *playerCache[Value] {
	return &playerCache[Value]{conn, cache.New[string, cached[Value]](cache.Options{
		Size: cachedPlayers, Lifetime: cacheLifetime,
	})}
}

func (c *playerCache[Value]) get(id string) (Value, bool) {
	entry, ok := c.entries.GetIfPresent(id)
	return entry.value, ok && entry.reconnects == c.conn.Reconnects()
}

// load fetches afresh, and keeps the result unless the player is dropped meanwhile.
func (c *playerCache[Value]) load(ctx context.Context, id string, fetch func(context.Context) (Value, error)) (Value, error) {
	c.drop(id)
	entry, err := c.entries.Get(ctx, id, func(ctx context.Context, _ string) (entry cached[Value], err error) {
		// Others may share this load, so it outlasts a caller who leaves.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		entry.reconnects = c.conn.Reconnects()
		entry.value, err = fetch(ctx)
		return entry, err
	})
	return entry.value, err
}

func (c *playerCache[Value]) drop(id string) { c.entries.Invalidate(id) }
