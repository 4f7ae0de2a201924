package projector

import (
	"context"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ledger"
)

const (
	// maxUnreported is how many finished logs may wait before the partition stops reading.
	maxUnreported = 1024
	reportPause   = 250 * time.Millisecond
)

func (p *Partition) queueResults(ctx context.Context, ended []ledger.Ended) error {
	for _, one := range ended {
		select {
		case p.unreported <- one:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// keepReporting lets a finished log leave memory, and so the snapshots, only once its result is
// stored. A crash in between finds the log again.
func (p *Partition) keepReporting(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case one := <-p.unreported:
			if p.report(ctx, one) {
				p.Locked(func() { p.evict(one) })
			}
		}
	}
}

func (p *Partition) report(ctx context.Context, one ledger.Ended) bool {
	for one.Result != nil {
		err := p.results.Store(ctx, one.Key, one.Stored)
		if err == nil {
			break
		}
		if !bus.Pause(ctx, reportPause) {
			return false
		}
		p.Telemetry.Log.Warn("a result is not stored yet", "kind", one.Key.Kind, "id", one.Key.ID, "error", err)
	}
	return true
}

func (p *Partition) evict(one ledger.Ended) {
	if fold := p.ledger.Release(one); fold != nil && p.live {
		p.recent.add(fold, time.Now())
	}
}
