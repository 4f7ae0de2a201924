package account

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"hellapagos/internal/pipeline/bus"
)

const (
	cachedPlayers = 250_000
	// cacheLifetime bounds the harm of a broadcast that was lost on the way.
	cacheLifetime = 5 * time.Minute
)

// cache keeps something of each recent player, until a broadcast says that it changed.
type cache[Value any] struct {
	conn *bus.Conn

	mu      sync.Mutex
	entries *simplelru.LRU[string, cached[Value]]
	drops   uint64
}

type cached[Value any] struct {
	value Value
	at    time.Time
	// reconnects exposes an entry from before a lost connection, during which broadcasts were missed.
	reconnects uint64
}

func newCache[Value any](conn *bus.Conn) *cache[Value] {
	entries, _ := simplelru.NewLRU[string, cached[Value]](cachedPlayers, nil)
	return &cache[Value]{conn: conn, entries: entries}
}

func (c *cache[Value]) get(id string) (Value, bool) {
	reconnects := c.conn.Reconnects()
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.entries.Get(id)
	return entry.value, ok && entry.reconnects == reconnects && time.Since(entry.at) < cacheLifetime
}

// load keeps what fetch gives, unless something was dropped meanwhile: it may be what fetch read.
func (c *cache[Value]) load(id string, fetch func() (Value, error)) (Value, error) {
	entry := cached[Value]{at: time.Now(), reconnects: c.conn.Reconnects()}
	c.mu.Lock()
	drops := c.drops
	c.mu.Unlock()

	var err error
	entry.value, err = fetch()

	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && drops == c.drops {
		c.entries.Add(id, entry)
	}
	return entry.value, err
}

func (c *cache[Value]) drop(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drops++
	c.entries.Remove(id)
}
