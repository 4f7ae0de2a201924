package storage

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

const prunesAtOnce = 16

var errDone = errors.New("done")

// Prune removes the logs of the games that ended before a time, keeps their results, and counts
// them. With dryRun it only counts. It is safe to repeat, and to run while games go on.
func Prune(ctx context.Context, conn *bus.Conn, before time.Time, dryRun bool) (int, error) {
	var count atomic.Int64
	pruning, ctx := errgroup.WithContext(ctx)
	pruning.SetLimit(prunesAtOnce)
	err := conn.FollowGameResults(ctx, 0, func(_ uint64, result protocol.Result) error {
		if result.EndedAt.Before(before) {
			pruning.Go(func() error {
				pruned, err := conn.Prune(ctx, decider.Key{Kind: decider.Game, ID: result.Game}, dryRun)
				if pruned && err == nil {
					count.Add(1)
				}
				return err
			})
		}
		return nil
	}, func() error { return errDone })
	if failure := pruning.Wait(); failure != nil || errors.Is(err, errDone) {
		err = failure
	}
	return int(count.Load()), err
}
