package app

import (
	"context"

	"hellapagos/internal/events"
	"hellapagos/internal/ops/migrate"
)

// Migrate brings older data to this release's format. No process of an earlier release may be running.
func (p *Process) Migrate(ctx context.Context) error {
	return p.Bus.Migrate(ctx, events.Format, func(ctx context.Context) error { return migrate.ToFormat3(ctx, p.Bus) })
}

// replaceOlder migrates a cluster's data once the earlier release has stopped. The process reports ready
// meanwhile, as Kubernetes stops an old pod only when a new one is ready.
func (p *Process) replaceOlder(ctx context.Context) error {
	if p.Bus.Installation().Format == events.Format {
		return nil
	}
	p.started.Store(true)
	if err := p.Bus.AwaitOlderGone(ctx, events.Format); err != nil {
		return err
	}
	return p.Migrate(ctx)
}
