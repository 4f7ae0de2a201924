package api

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/cache"

	"hellapagos/internal/pipeline/decider"
)

// grace is how long a reply stands in after its lifetime, while the next one is slow to come.
const (
	grace    = 5 * time.Second
	patience = 20 * time.Millisecond
)

// reply is a body that is the same for every caller.
type reply struct {
	body    []byte
	etag    string
	version int
}

// replyCache makes a crowd that asks the same thing cost one look-up in each lifetime.
type replyCache struct {
	replies *cache.Cache[string, *reply]
	// epoch grows when a name is erased or hidden, after which no earlier reply may be given.
	epoch func() uint64
}

func newCache(size uint32, lifetime time.Duration, epoch func() uint64) *replyCache {
	return &replyCache{epoch: epoch, replies: cache.New[string, *reply](cache.Options{
		Size:         size,
		RefreshAfter: lifetime,
		Lifetime:     lifetime + grace,
	})}
}

type fetcher func(context.Context) (body []byte, version int, err error)

// get gives the reply under a key. One from before minVersion is fetched again.
func (c *replyCache) get(ctx context.Context, key string, minVersion int, fetch fetcher) (*reply, error) {
	key = fmt.Sprint(c.epoch(), " ", key)
	load := func(ctx context.Context, _ string) (_ *reply, err error) {
		defer decider.Contain(&err)
		// The fetch is shared, so it outlives the request that began it.
		body, version, err := fetch(context.WithoutCancel(ctx))
		sum := sha256.Sum256(body)
		return &reply{body, `"` + hex.EncodeToString(sum[:12]) + `"`, version}, err
	}
	c.replies.RefreshIfDue(ctx, key, load, patience)
	shared, err := c.replies.Get(ctx, key, load)
	if err != nil || shared.version >= minVersion {
		return shared, err
	}
	fresh, err := load(ctx, key)
	if err == nil {
		c.replies.Set(key, fresh)
	}
	return fresh, err
}
