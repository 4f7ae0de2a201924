package api

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/maypok86/otter/v2"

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

// cache makes a crowd that asks the same thing cost one look-up in each lifetime.
type cache struct {
	replies *otter.Cache[string, *reply]
	// epoch grows when a name is erased or hidden, after which no earlier reply may be given.
	epoch func() uint64
}

func newCache(size int, lifetime time.Duration, epoch func() uint64) *cache {
	return &cache{epoch: epoch, replies: otter.Must(&otter.Options[string, *reply]{
		MaximumSize: size, Logger: &otter.NoopLogger{},
		RefreshCalculator: otter.RefreshWriting[string, *reply](lifetime),
		ExpiryCalculator:  otter.ExpiryWriting[string, *reply](lifetime + grace),
	})}
}

type fetcher func(context.Context) (body []byte, version int, err error)

// get gives the reply under a key. One from before minVersion is fetched again.
func (c *cache) get(ctx context.Context, key string, minVersion int, fetch fetcher) (*reply, error) {
	key = fmt.Sprint(c.epoch(), " ", key)
	load := otter.LoaderFunc[string, *reply](func(ctx context.Context, _ string) (_ *reply, err error) {
		defer decider.Contain(&err)
		// The fetch is shared, so it outlives the request that began it.
		body, version, err := fetch(context.WithoutCancel(ctx))
		sum := sha256.Sum256(body)
		return &reply{body, `"` + hex.EncodeToString(sum[:12]) + `"`, version}, err
	})
	if kept, found := c.replies.GetEntry(key); found && kept.RefreshableAfter() <= 0 {
		select {
		case <-c.replies.Refresh(ctx, key, load):
		case <-time.After(patience):
		}
	}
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
