package projector

import (
	"context"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ledger"
)

const (
	snapshotCheck = 2 * time.Second
	snapshotPause = 100 * time.Millisecond
	// A snapshot is taken once the records after the last one weigh twice as much. That bounds a
	// start-up's scan by the live games, and the cost of snapshots by that of the log.
	minUnsavedBytes = 1 << 20
	// partingBytes is how much makes it worth sparing the next owner a scan.
	partingBytes   = 256 << 10
	partingTimeout = 500 * time.Millisecond
)

func (p *Partition) keepSnapshotting(ctx context.Context) {
	size, restarted := 0, p.Bus.WatchRestart()
	for bus.Tick(ctx, snapshotCheck) && !restarted() {
		// A round fills all partitions at one pace, and their snapshots together would hold up every move.
		if p.hasUnsaved(max(minUnsavedBytes, 2*size)) && p.owner.snapshotting.Acquire(ctx, 1) == nil {
			if bus.Pause(ctx, snapshotPause) && !restarted() {
				size = p.snapshot(ctx)
			}
			p.owner.snapshotting.Release(1)
		}
	}
	if !restarted() && !errors.Is(context.Cause(ctx), errRebuild) && p.hasUnsaved(max(partingBytes, size/2)) {
		parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTimeout)
		defer cancel()
		p.snapshot(parting)
	}
}

func (p *Partition) hasUnsaved(bytes int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unsavedBytes >= bytes
}

// snapshot gives the size of the snapshot that it took.
func (p *Partition) snapshot(ctx context.Context) int {
	var data []byte
	var err error
	p.Locked(func() {
		p.unsavedBytes = 0
		data, err = p.ledger.Snapshot()
	})
	if err == nil {
		err = p.Bus.SaveSnapshot(ctx, ledger.SnapshotName(p.Number), data)
	}
	if err != nil && ctx.Err() == nil {
		p.Telemetry.Log.Warn("a snapshot was not saved", "partition", p.Number, "error", err)
	}
	return len(data)
}
