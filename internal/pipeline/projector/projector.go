// Package projector folds the log into memory, for the models that make views and lists of it.
// It also stores each finished game's result, and the snapshots that every role starts from.
package projector

import (
	"context"
	"errors"
	"sync/atomic"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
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

// Model is a feature that reads one partition, under its lease.
type Model interface {
	// Observe is called in the log's order, with the partition locked. It must not call Read,
	// Peek or Locked, and may use the fold later only inside one of them.
	Observe(Change)
	// Run starts once the partition has caught up, and works until ctx ends. If it fails, the
	// partition starts again.
	Run(ctx context.Context) error
}

// Projector serves its share of the partitions.
type Projector struct {
	Bus       *bus.Conn
	Telemetry *telemetry.Telemetry
	Kinds     decider.Kinds
	// Models are made afresh each time that a partition starts. One may return nil, as a
	// singleton does for every partition but one.
	Models []func(*Partition) Model

	serving atomic.Int32
}

// Run returns when ctx has ended and the partitions are handed over.
func (p *Projector) Run(ctx context.Context) error {
	p.Telemetry.Join(role)
	return p.Bus.Share(ctx, role, func(ctx context.Context, number int) error {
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

// Serving is a Model's Run that only answers queries. Each of serves is typically a call of
// ServeOwner, and is stopped when ctx ends.
func Serving(ctx context.Context, serves ...func() (stop func(), err error)) error {
	for _, serve := range serves {
		stop, err := serve()
		if err != nil {
			return err
		}
		defer stop()
	}
	<-ctx.Done()
	return nil
}

// Answering makes an argument of Serving, which answers a query for the partition.
func Answering[Question, Answer any](p *Partition, query bus.Query[Question, Answer], handler bus.Handler[Question, Answer]) func() (func(), error) {
	return func() (func(), error) { return query.ServeOwner(p.Bus, p.Number, handler) }
}
