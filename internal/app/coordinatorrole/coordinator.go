// Package coordinatorrole wires the coordinator and its features.
package coordinatorrole

import (
	"context"
	"io"
	"runtime"

	"hellapagos/internal/app"
	"hellapagos/internal/domain"
	"hellapagos/internal/ops/timeline"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/placement"
	"hellapagos/internal/play/botrunner"
	"hellapagos/internal/play/quickmatch"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/director"
)

// Command is the command that runs that role.
type Command struct {
	app.NATSFlags
	app.OpsFlags
	app.ArchiveFlag
}

// Run serves until ctx ends.
func (c *Command) Run(ctx context.Context) error { return app.Run(ctx, c) }

// Start implements app.Server.
func (c *Command) Start(ctx context.Context, logs io.Writer) (*app.Process, error) {
	return app.StartOnStorage(ctx, "coordinator", c.NATSFlags, c.OpsFlags, logs, func(p *app.Process) error {
		if _, err := archive.Open(p.Bus, c.Archive, ""); err != nil {
			return err
		}
		_, err := Add(p)
		return err
	})
}

// Add adds the role of coordinator.
func Add(p *app.Process) (*coordinator.Coordinator, error) {
	kinds := app.Kinds()
	kinds[decider.Game] = domain.DecidingKind
	if err := p.Telemetry.Registry.Register(installationMeter{p}); err != nil {
		return nil, err
	}
	p.Timeline = timeline.NewRecorder(p.Telemetry)
	say := func(ctx context.Context, game, bot string, command protocol.Command) error {
		_, err := chat.Say(ctx, p.Bus, game, bot, command)
		return err
	}
	listen := func(hear func(protocol.Call)) (func(), error) { return chat.Calls.Subscribe(p.Bus, bus.EveryKey, hear) }
	experts := botrunner.NewExperts(max(runtime.GOMAXPROCS(0)/2, 1))
	role := &coordinator.Coordinator{
		Bus: p.Bus, Telemetry: p.Telemetry, Kinds: kinds,
		Companions: []func(*coordinator.Partition) coordinator.Companion{
			func(*coordinator.Partition) coordinator.Companion {
				return botrunner.New(p.Bus.Post, say, listen, experts, p.Telemetry.Log)
			},
			p.Timeline.Companion,
			director.New(p.Telemetry.Registry).Companion,
		},
		Singletons: []lease.Singleton{
			func(ctx context.Context) error { return quickmatch.Run(ctx, p.Bus, p.Telemetry.Log) },
			func(ctx context.Context) error { return budget.Serve(ctx, p.Bus) },
			func(ctx context.Context) error { return placement.Run(ctx, p.Bus) },
		},
	}
	p.Go(role.Run)
	return role, nil
}
