// Package storage holds what an operator does to an installation's storage.
package storage

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"hellapagos/internal/people/history"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/projector"
)

// refoldTimeout bounds the wait for one partition.
const refoldTimeout = time.Hour

// Rebuilt counts what a rebuild folded.
type Rebuilt struct {
	Records, Live, Parked int
}

// Rebuild has the projectors make their caches again, and fold every partition again from the log alone.
// It takes one partition at a time, so the others go on serving.
func Rebuild(ctx context.Context, conn *bus.Conn) (Rebuilt, error) {
	var total Rebuilt
	if err := conn.DropCaches(ctx); err != nil {
		return total, err
	}
	for partition := range conn.Partitions() {
		status, err := refold(ctx, conn, partition)
		if err != nil {
			return total, fmt.Errorf("rebuild partition %d, which needs a running projector: %w", partition, err)
		}
		if err := ledger.RebuiltTopic.Publish(conn, strconv.Itoa(partition), struct{}{}); err != nil {
			return total, err
		}
		total = Rebuilt{total.Records + status.Records, total.Live + status.Live, total.Parked + status.Parked}
	}
	return total, awaitHistory(ctx, conn)
}

// awaitHistory returns once a projector answers from a new cache.
func awaitHistory(ctx context.Context, conn *bus.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, refoldTimeout)
	defer cancel()
	for bus.Pause(ctx, 20*time.Millisecond) {
		epoch, err := conn.CacheEpoch(ctx)
		made, unanswered := history.EpochQuery.Ask(ctx, conn, struct{}{})
		if err == nil && unanswered == nil && made == epoch {
			return nil
		}
	}
	return fmt.Errorf("rebuild the ratings and the players' games: %w", ctx.Err())
}

func refold(ctx context.Context, conn *bus.Conn, partition int) (projector.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, refoldTimeout)
	defer cancel()
	for {
		asking, stop := context.WithTimeout(ctx, time.Minute)
		before, err := projector.RebuildQuery.AskOwner(asking, conn, partition, struct{}{})
		stop()
		if err != nil {
			return before, err
		}
		status := before
		for err != nil || status.Run == before.Run {
			if !bus.Pause(ctx, 20*time.Millisecond) {
				return status, ctx.Err()
			}
			asking, stop := context.WithTimeout(ctx, time.Second)
			status, err = projector.StatusQuery.AskOwner(asking, conn, partition, struct{}{})
			stop()
		}
		// Otherwise the partition changed hands before its snapshot was dropped.
		if status.FromStart {
			return status, nil
		}
	}
}
