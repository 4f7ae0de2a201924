package projector

import (
	"cmp"
	"context"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ledger"
)

const (
	snapshotCheck = 2 * time.Second
	// A snapshot is taken once the records after the last one outweigh it. That bounds a
	// start-up's scan by the live games, and the cost of snapshots by that of the log.
	minUnsavedBytes = 1 << 20
	// partingBytes is how much makes it worth sparing the next owner a scan.
	partingBytes   = 256 << 10
	partingTimeout = 500 * time.Millisecond
)

func (p *Partition) keepSnapshotting(ctx context.Context) {
	size, restarted := 0, p.Bus.WatchRestart()
	for bus.Tick(ctx, snapshotCheck) && !restarted() {
		size = cmp.Or(p.snapshot(ctx, max(minUnsavedBytes, size)), size)
	}
	if !restarted() && !errors.Is(context.Cause(ctx), errRebuild) {
		parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTimeout)
		defer cancel()
		p.snapshot(parting, max(partingBytes, size/2))
	}
}

// snapshot gives the size of the snapshot that it took, or 0 if none was due.
func (p *Partition) snapshot(ctx context.Context, dueBytes int) int {
	var data []byte
	var err error
	p.Locked(func() {
		if p.unsavedBytes >= dueBytes {
			p.unsavedBytes = 0
			data, err = p.ledger.Snapshot()
		}
	})
	if err == nil && data != nil {
		err = p.Bus.SaveSnapshot(ctx, ledger.SnapshotName(p.Number), data)
	}
	if err != nil && ctx.Err() == nil {
		p.Telemetry.Log.Warn("a snapshot was not saved", "partition", p.Number, "error", err)
	}
	return len(data)
}
