package coordinator

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/telemetry"
)

const role = "coordinator"

// Companion is a feature that runs beside one partition's coordinator, under its lease.
type Companion interface {
	// Observe is called on the partition's own goroutine, first for each live log. It must be
	// quick, and must not keep the fold or call Inspect.
	Observe(Change)
	// Run works until ctx ends. If it fails, the partition starts again.
	Run(ctx context.Context) error
}

// Coordinator serves its share of the partitions.
type Coordinator struct {
	Bus       *bus.Conn
	Telemetry *telemetry.Telemetry
	Kinds     decider.Kinds
	// Companions are made afresh each time that a partition starts.
	Companions []func(*Partition) Companion
	Singletons []lease.Singleton

	serving atomic.Int32
	lag     lagMeter
	// gatewayBeatAt wakes no partition. One whose clock waits for it looks often enough.
	gatewayBeatAt atomic.Pointer[time.Time]
}

// Run returns when ctx has ended and the partitions are handed over.
func (c *Coordinator) Run(ctx context.Context) error {
	c.Telemetry.Join(role)
	c.Telemetry.Registry.MustRegister(&c.lag)
	defer c.Telemetry.Registry.Unregister(&c.lag)
	stop, err := c.Bus.HearGateways(func() { c.gatewayBeatAt.Store(new(time.Now())) })
	if err != nil {
		return err
	}
	defer stop()
	return lease.Share(ctx, c.Bus, role, c.own)
}

// Serving is how many partitions are recovered and taking commands.
func (c *Coordinator) Serving() int { return int(c.serving.Load()) }

func (c *Coordinator) own(ctx context.Context, number int) error {
	p := newPartition(c, number)
	// The checkpoint is read before the log, so that whatever a rival does later shows as a
	// command or as a gap.
	extent, err := p.streams.Commands.Extent(ctx)
	if err != nil {
		return err
	}
	recovered, err := c.recover(ctx, p.streams)
	if err != nil {
		return err
	}
	var companions []Companion
	for _, build := range c.Companions {
		companions = append(companions, build(p))
	}
	p.core = NewCore(CoreConfig{
		Name: ids.New(), Seed: mintSeed,
		Observe: func(change Change) {
			for _, companion := range companions {
				companion.Observe(change)
			}
		},
	}, recovered, max(extent.FirstSeq, 1)-1)

	p.inheritedSeq = extent.LastSeq
	p.checkpoint.Store(p.core.Checkpoint())
	p.projectedSeq.Store(recovered.Seq)
	c.lag.partitions.Store(number, p)
	defer c.lag.partitions.Delete(number)
	owned := c.Telemetry.Owned.WithLabelValues(role)
	owned.Inc()
	defer owned.Dec()
	c.serving.Add(1)
	defer c.serving.Add(-1)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return p.run(ctx) })
	group.Go(func() error { return p.awaitRebuild(ctx) })
	for _, companion := range companions {
		group.Go(func() error { return companion.Run(ctx) })
	}
	if number == lease.SingletonPartition {
		for _, work := range c.Singletons {
			group.Go(func() error { return work(ctx) })
		}
	}
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (c *Coordinator) recover(ctx context.Context, streams bus.Partition) (*ledger.Ledger, error) {
	recovered, err := ledger.Open(ctx, c.Bus, streams.Number, c.Kinds, c.Telemetry.Log)
	if err != nil {
		return nil, err
	}
	load := ledger.BusLoader(ctx, c.Bus)
	return recovered, streams.ScanRecords(ctx, recovered.Seq, func(stored decider.Stored) error {
		return recovered.Recover(stored, load)
	})
}

func mintSeed() (seed [32]byte) {
	_, _ = rand.Read(seed[:])
	return seed
}
