package projectorrole

import (
	"context"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/play/push"
)

// OutboundFlags are the same for every projector.
type OutboundFlags struct {
	OutboundAllow []string `placeholder:"CIDR" help:"Private networks that webhooks and pushes may reach, over plain HTTP too. Any user can then send requests there."`
}

// UseOutbound lets the process send webhooks and pushes. It comes before Add.
func (f OutboundFlags) UseOutbound(p *app.Process) error {
	allowed, err := app.ParseNetworks("--outbound-allow", f.OutboundAllow)
	if err != nil {
		return err
	}
	p.Outbound = outbound.New(allowed, p.Telemetry.Registry)
	p.OnStop(p.Outbound.Close)
	return nil
}

// sending leaves some handlers' tasks to the server's next start, in a process that sends nothing.
func sending(p *app.Process, handlers []reactor.Handler) []reactor.Handler {
	for i := 0; p.Outbound == nil && i < len(handlers); i++ {
		handlers[i] = handlers[i].Held()
	}
	return handlers
}

// makePushKeys keeps no site from starting. If the storage is full or out of reach, it goes on trying.
func makePushKeys(p *app.Process, pushes *push.Service) {
	const attemptTime, retryPause = 2 * time.Second, 5 * time.Second
	attempt := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, attemptTime)
		defer cancel()
		return pushes.MakeKeys(ctx)
	}
	err := attempt(context.Background())
	p.Go(func(ctx context.Context) error {
		for err != nil && bus.Pause(ctx, retryPause) {
			err = attempt(ctx)
		}
		return nil
	})
}
