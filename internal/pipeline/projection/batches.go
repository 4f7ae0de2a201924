package projection

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// InBatches runs a source, such as a stream's Follow, beside store, until either fails. Whatever the source
// adds while store is busy goes into the next batch, up to most. So a lone item is stored at once, and a
// backlog in few transactions.
func InBatches[Item any](ctx context.Context, most int, source func(ctx context.Context, add func(Item) error) error, store func([]Item) error) error {
	group, ctx := errgroup.WithContext(ctx)
	items := make(chan Item, most)
	group.Go(func() error {
		defer close(items)
		return source(ctx, func(item Item) error {
			select {
			case items <- item:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	group.Go(func() error {
		for first := range items {
			batch := []Item{first}
			for len(batch) < most && len(items) > 0 {
				batch = append(batch, <-items)
			}
			if err := store(batch); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}
