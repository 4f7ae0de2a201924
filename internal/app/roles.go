package app

import (
	"context"
	"errors"
	"io"
	"net"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/web"
)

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

// Projector is the command that runs that role.
type Projector struct {
	NATSFlags
	OpsFlags
}

// Run serves until ctx ends.
func (c *Projector) Run(ctx context.Context) error { return Run(ctx, c) }

// Start implements Server.
func (c *Projector) Start(ctx context.Context, logs io.Writer) (*Process, error) {
	return startOnStorage(ctx, "projector", c.NATSFlags, c.OpsFlags, logs, func(p *Process) error {
		_, err := p.Project()
		return err
	})
}

func startOnStorage(ctx context.Context, role string, nats NATSFlags, ops OpsFlags, logs io.Writer, play func(*Process) error) (*Process, error) {
	return Start(ctx, role, ops, logs, func(p *Process) error {
		err := p.UseBus(nats.Connect(role, p.Telemetry.Log))
		if err == nil {
			err = p.UseStorage(ctx, nats.Replicas)
		}
		if err == nil {
			err = play(p)
		}
		if err == nil {
			p.Telemetry.Log.Info("started", "ops", p.OpsAddress)
		}
		return err
	})
}

// Gateway is the command that runs that role.
type Gateway struct {
	HTTPFlags
	NATSFlags
	OpsFlags
}

// Run serves until ctx ends.
func (c *Gateway) Run(ctx context.Context) error { return Run(ctx, c) }

// Start implements Server.
func (c *Gateway) Start(ctx context.Context, logs io.Writer) (*Process, error) {
	return Start(ctx, "gateway", c.OpsFlags, logs, func(p *Process) error {
		listener, err := p.Listen("--listen", c.Listen)
		if err != nil {
			return err
		}
		if err := p.UseBus(c.Connect("gateway", p.Telemetry.Log)); err != nil {
			return err
		}
		if len(c.TokenKey) == 0 {
			return errors.New("--token-key is needed: a key of 32 or more characters that all gateways share")
		}
		return p.ServePlayers(listener, c.HTTPFlags)
	})
}

// Coordinate adds the role of coordinator.
func (p *Process) Coordinate() (*coordinator.Coordinator, error) {
	role := &coordinator.Coordinator{Bus: p.Bus, Telemetry: p.Telemetry, Kinds: Kinds()}
	for _, f := range features {
		if f.coordinate != nil {
			if err := f.coordinate(p, role); err != nil {
				return nil, err
			}
		}
	}
	p.Go(role.Run)
	return role, nil
}

// Project adds the role of projector.
func (p *Process) Project() (*projector.Projector, error) {
	role := &projector.Projector{Bus: p.Bus, Telemetry: p.Telemetry, Kinds: Kinds()}
	for _, f := range features {
		if f.project != nil {
			if err := f.project(p, role); err != nil {
				return nil, err
			}
		}
	}
	// The features have added their steps to an erasure by now.
	p.Go(p.Players.Serve)
	p.Go(role.Run)
	return role, nil
}

// front is the gateway, as features see it.
type front struct {
	*gateway.Gateway
	gate *account.Gate
}

// ServePlayers adds the role of gateway.
func (p *Process) ServePlayers(listener net.Listener, flags HTTPFlags) error {
	config, err := flags.config()
	if err != nil {
		return err
	}
	ring, err := token.NewRing(flags.TokenKey)
	if err != nil {
		return err
	}
	role := front{Gateway: gateway.New(p.Bus, config, p.Telemetry)}
	role.Page = web.Handler()
	if role.gate, err = account.NewGate(p.Bus, ring, role.Disconnect); err != nil {
		return err
	}
	p.OnStop(role.gate.Close)
	role.gate.Mount(role.Gateway)
	for _, f := range features {
		if f.serve != nil {
			if err := f.serve(p, role); err != nil {
				return err
			}
		}
	}
	p.Address = listener.Addr().String()
	p.Telemetry.ReadyWhen(role.Ready)
	p.Go(func(ctx context.Context) error { return role.Serve(ctx, listener) })
	p.Telemetry.Log.Info("serving", "url", "http://"+p.Address, "ops", p.OpsAddress)
	return nil
}
