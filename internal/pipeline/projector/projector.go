// Package projector folds the log into memory, for the subscribers that make views and lists of it.
// It also stores each finished game's result, and the snapshots that every role starts from.
package projector

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/telemetry"
)

const role = "projector"

// Change is a fold that has moved on.
type Change struct {
	Fold *decider.Fold
	// Record is the one just folded. It is nil for a fold that came from a snapshot.
	Record *events.Record
	// Live is false while the partition catches up with records from before it started.
	Live  bool
	Trace string
}

// Subscriber is a feature's state for one partition, kept from its records. It needs no checkpoint of
// its own: it is first shown each live log of the partition's snapshot, and then every later record.
type Subscriber interface {
	// Observe is called in the log's order, with the partition locked. It must not wait for the
	// network or call Read, Peek or Locked, and may use the fold later only inside one of them.
	Observe(Change)
	// Run is the subscriber's Worker.
	Run(ctx context.Context) error
}

// Worker runs for each partition once that has caught up, until ctx ends. If it fails, the partition starts again.
type Worker func(ctx context.Context, partition *Partition) error

// Projector serves its share of the partitions.
type Projector struct {
	Bus       *bus.Conn
	Telemetry *telemetry.Telemetry
	Kinds     decider.Kinds
	// Subscribers are made afresh each time that a partition starts.
	Subscribers []func(*Partition) Subscriber
	Workers     []Worker
	Singletons  []lease.Singleton

	serving      atomic.Int32
	snapshotting *semaphore.Weighted
}

// Run returns when ctx has ended and the partitions are handed over.
func (p *Projector) Run(ctx context.Context) error {
	p.Telemetry.Join(role)
	p.snapshotting = semaphore.NewWeighted(1)
	return lease.Share(ctx, p.Bus, role, func(ctx context.Context, number int) error {
		partition, err := openPartition(ctx, p, number)
		if err == nil {
			err = partition.run(ctx)
		}
		if errors.Is(err, errRebuild) {
			partition.forget(ctx)
			return nil
		}
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	})
}

// Serving is how many partitions have caught up.
func (p *Projector) Serving() int { return int(p.serving.Load()) }
