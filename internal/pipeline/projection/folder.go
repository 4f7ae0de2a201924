package projection

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	epochPoll  = 2 * time.Second
	retryPause = time.Second
)

var errNewEpoch = errors.New("the caches were dropped")

// Folder is where one projector keeps its caches.
type Folder struct {
	Path string
	Bus  *bus.Conn
	Log  *slog.Logger
}

// Run gives work a schema's cache until ctx ends. If work fails, it is called again, so it holds up nothing else.
// After a rebuild or a restore, or if the file is damaged, it is called again with an empty cache.
//
// Every projector should run it, and not only a partition's owner: a file that nobody keeps up misses erasures.
func (f Folder) Run(ctx context.Context, schema Schema, work func(context.Context, *Cache) error) error {
	for ctx.Err() == nil {
		err := f.runOnce(ctx, schema, work)
		if ctx.Err() == nil && !errors.Is(err, errNewEpoch) {
			f.Log.Warn("a projection starts again", "projection", schema.Name, "error", err)
			bus.Pause(ctx, retryPause)
		}
	}
	return nil
}

func (f Folder) runOnce(ctx context.Context, schema Schema, work func(context.Context, *Cache) error) (err error) {
	if schema.epoch, err = f.Bus.CacheEpoch(ctx); err != nil {
		return err
	}
	cache, err := Open(ctx, f.Path, schema)
	if err != nil {
		return err
	}
	ctx, end := context.WithCancelCause(ctx)
	go func() {
		for bus.Tick(ctx, epochPoll) {
			if recent := f.Bus.RecentCacheEpoch(ctx); recent != "" && recent != cache.Epoch && errors.Is(f.Check(ctx, cache), errNewEpoch) {
				end(errNewEpoch)
			}
		}
	}()
	end(work(ctx, cache))
	cache.Close()
	if err = context.Cause(ctx); isDamage(err) {
		return errors.Join(err, removeFile(cache.path))
	}
	return err
}

// Check fails for a cache that a rebuild has dropped. If work gives that error, Run opens an empty one at once.
func (f Folder) Check(ctx context.Context, cache *Cache) error {
	epoch, err := f.Bus.CacheEpoch(ctx)
	if err == nil && epoch != cache.Epoch {
		return errNewEpoch
	}
	return err
}
