package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
)

const (
	// partitionsAtOnce leaves NATS time for play. Within a partition, purges would only queue before its appends.
	partitionsAtOnce = 4
	// roomRetries wait for a cluster's nodes to tell each other of freed room, which takes up to 1.5 s.
	roomRetries = 5
)

type oldGame struct {
	key      decider.Key
	firstSeq uint64
}

// Prune removes the logs of the games that ended before a time, keeps their results, and counts
// them. With dryRun it only counts. It is safe to repeat, and to run while games go on.
func Prune(ctx context.Context, conn *bus.Conn, before time.Time, dryRun bool) (int, error) {
	byPartition, err := endedBefore(ctx, conn, before)
	if err != nil {
		return 0, err
	}
	var count atomic.Int64
	for attempt := 0; ; attempt++ {
		var waiting atomic.Bool
		pruning, ctx := errgroup.WithContext(ctx)
		pruning.SetLimit(partitionsAtOnce)
		for _, games := range byPartition {
			pruning.Go(func() error {
				for _, game := range games {
					switch pruned, err := conn.Prune(ctx, game.key, game.firstSeq, dryRun); {
					case errors.Is(err, bus.ErrNoRoom) && attempt < roomRetries:
						waiting.Store(true)
					case err != nil:
						return fmt.Errorf("prune %s: %w", game.key, err)
					case pruned:
						count.Add(1)
					}
				}
				return nil
			})
		}
		if err := pruning.Wait(); err != nil || !waiting.Load() {
			return int(count.Load()), err
		}
		time.Sleep(time.Second)
	}
}

func endedBefore(ctx context.Context, conn *bus.Conn, before time.Time) ([][]oldGame, error) {
	byPartition := make([][]oldGame, conn.Partitions())
	return byPartition, results.Scan(ctx, conn, func(key decider.Key, stored results.Stored, unreadable error) error {
		var result protocol.Result
		if key.Kind == decider.Game && unreadable == nil && json.Unmarshal(stored.Result, &result) == nil && result.EndedAt.Before(before) {
			partition := conn.PartitionOf(key.ID)
			byPartition[partition] = append(byPartition[partition], oldGame{key, stored.FirstSeq})
		}
		return nil
	})
}
