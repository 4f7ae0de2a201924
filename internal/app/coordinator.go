package app

import (
	"context"
	"io"
	"runtime"

	"hellapagos/internal/domain"
	"hellapagos/internal/ops/timeline"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/play/botrunner"
	"hellapagos/internal/play/quickmatch"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/director"
	"hellapagos/internal/tournament/rules"
)

// Kinds are the sorts of log that this release runs.
func Kinds() decider.Kinds {
	return decider.Kinds{domain.Kind.Name: domain.Kind, rules.Kind.Name: rules.Kind, sanction.Kind.Name: sanction.Kind}
}

// Coordinator is the command that runs that role.
type Coordinator struct {
	NATSFlags
	OpsFlags
}

// Run serves until ctx ends.
func (c *Coordinator) Run(ctx context.Context) error { return Run(ctx, c) }

// Start implements Server.
func (c *Coordinator) Start(ctx context.Context, logs io.Writer) (*Process, error) {
	return startOnStorage(ctx, "coordinator", c.NATSFlags, c.OpsFlags, logs, func(p *Process) error {
		_, err := p.Coordinate()
		return err
	})
}

// Coordinate adds the role of coordinator.
func (p *Process) Coordinate() (*coordinator.Coordinator, error) {
	if err := p.Telemetry.Registry.Register(installationMeter{p}); err != nil {
		return nil, err
	}
	p.timeline = timeline.NewRecorder(p.Telemetry)
	say := func(ctx context.Context, game, bot string, command protocol.Command) error {
		_, err := chat.Say(ctx, p.Bus, game, bot, command)
		return err
	}
	experts := botrunner.NewExperts(max(runtime.GOMAXPROCS(0)/2, 1))
	role := &coordinator.Coordinator{
		Bus: p.Bus, Telemetry: p.Telemetry, Kinds: Kinds(),
		Companions: []func(*coordinator.Partition) coordinator.Companion{
			func(*coordinator.Partition) coordinator.Companion {
				return botrunner.New(p.Bus.Post, say, experts, p.Telemetry.Log)
			},
			p.timeline.Companion,
			director.New(p.Telemetry.Registry).Companion,
		},
		Singletons: []lease.Singleton{
			func(ctx context.Context) error { return quickmatch.Run(ctx, p.Bus, p.Telemetry.Log) },
			func(ctx context.Context) error { return budget.Serve(ctx, p.Bus) },
		},
	}
	p.Go(role.Run)
	return role, nil
}
