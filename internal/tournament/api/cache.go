package api

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"hellapagos/internal/pipeline/decider"
)

const (
	// When a desk is slower than patience, a reply that is overdue by less than grace stands in.
	patience = 20 * time.Millisecond
	grace    = 5 * time.Second
)

// reply is a body that is the same for every caller.
type reply struct {
	body    []byte
	etag    string
	version int
	asked   time.Time
	epoch   uint64
}

// cache makes a crowd that asks the same thing cost one look-up in each lifetime.
type cache struct {
	replies  *lru.Cache[string, *reply]
	lifetime time.Duration
	// epoch grows when a name is erased, after which no earlier reply may be given.
	epoch   func() uint64
	flights singleflight.Group
}

func newCache(size int, lifetime time.Duration, epoch func() uint64) *cache {
	replies, _ := lru.New[string, *reply](size)
	return &cache{replies: replies, lifetime: lifetime, epoch: epoch}
}

type fetcher func(context.Context) (body []byte, version int, err error)

// get gives the reply under a key. One from before minVersion is fetched again.
func (c *cache) get(ctx context.Context, key string, minVersion int, fetch fetcher) (*reply, error) {
	var impatient <-chan time.Time
	kept, found := c.replies.Get(key)
	epoch := c.epoch()
	if found && kept.version >= minVersion && kept.epoch == epoch {
		if age := time.Since(kept.asked); age < c.lifetime {
			return kept, nil
		} else if age < c.lifetime+grace {
			impatient = time.After(patience)
		}
	}
	// The fetch is shared, so it outlives the request that began it.
	flight := c.flights.DoChan(fmt.Sprint(epoch, minVersion, " ", key), func() (any, error) { return c.fill(context.WithoutCancel(ctx), key, fetch) })
	select {
	case outcome := <-flight:
		fresh, _ := outcome.Val.(*reply)
		return fresh, outcome.Err
	case <-impatient:
		return kept, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *cache) fill(ctx context.Context, key string, fetch fetcher) (fresh *reply, err error) {
	defer decider.Contain(&err)
	fresh = &reply{asked: time.Now(), epoch: c.epoch()}
	if fresh.body, fresh.version, err = fetch(ctx); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fresh.body)
	fresh.etag = `"` + hex.EncodeToString(sum[:12]) + `"`
	if kept, found := c.replies.Peek(key); !found || kept.asked.Before(fresh.asked) {
		c.replies.Add(key, fresh)
	}
	return fresh, nil
}
