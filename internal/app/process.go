package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/ops/page"
	"hellapagos/internal/ops/timeline"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/play/frames"
)

const flushTimeout = 3 * time.Second

// Process is a running server of one or all roles.
type Process struct {
	Telemetry *telemetry.Telemetry
	Bus       *bus.Conn
	// Address and OpsAddress are where it listens, if it does.
	Address, OpsAddress string
	// CacheDir holds a projector's caches. If it is empty, Project takes a temporary folder.
	CacheDir string

	// UseStorage builds these, which every feature with access to the storage shares.
	Players *account.Directory
	Chat    *chat.Service
	Reports *moderation.Service

	// Outbound is set in a server that projects. An operator's command sends no webhook and no push.
	Outbound *outbound.Client

	// Timeline is set in a process that coordinates.
	Timeline *timeline.Recorder

	started  atomic.Bool
	closers  []func()
	stopping sync.Once
	failing  sync.Once
	failed   chan struct{}
	failure  error
}

// Start makes a process, which assemble fills with parts. If that fails, what it has done is undone.
func Start(ctx context.Context, service string, flags OpsFlags, logs io.Writer, assemble func(*Process) error) (*Process, error) {
	tel, err := telemetry.New(ctx, service, logs, flags.LogLevel)
	if err != nil {
		return nil, err
	}
	p := &Process{Telemetry: tel, failed: make(chan struct{})}
	p.OnStop(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		_ = tel.Close(ctx)
	})
	tel.ReadyWhen(p.ready)
	if err = p.serveOps(flags.OpsListen); err == nil {
		err = assemble(p)
	}
	if err != nil {
		_ = p.Stop()
		return nil, err
	}
	p.serveOpsPage(service)
	p.started.Store(true)
	return p, nil
}

// StartOnStorage starts a role that reaches JetStream, and has play add it once the data is migrated.
func StartOnStorage(ctx context.Context, role string, nats NATSFlags, ops OpsFlags, logs io.Writer, play func(*Process) error) (*Process, error) {
	return Start(ctx, role, ops, logs, func(p *Process) error {
		err := p.UseBus(nats.Connect(role, p.Telemetry.Log))
		if err == nil {
			err = p.UseStorage(ctx, nats.ReplicasOn(p.Bus))
		}
		if err == nil {
			p.Bus.WatchUsage(p.Bus.AccountUsage)
			err = p.Bus.ShareUsage()
		}
		if err == nil {
			err = p.replaceOlder(ctx)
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

func (p *Process) ready() error {
	switch {
	case !p.started.Load():
		return errors.New("starting or stopping")
	case p.Bus != nil && !p.Bus.Connected():
		return errors.New("NATS is out of reach")
	default:
		return nil
	}
}

// Stop ends the parts in the reverse of the order that they started in, so that a gateway drains
// while its coordinators still answer. It gives the error of a part that failed.
func (p *Process) Stop() error {
	p.stopping.Do(func() {
		p.started.Store(false)
		for _, closer := range slices.Backward(p.closers) {
			closer()
		}
	})
	select {
	case <-p.failed:
		return p.failure
	default:
		return nil
	}
}

// OnStop adds a step to Stop.
func (p *Process) OnStop(closer func()) { p.closers = append(p.closers, closer) }

// Go runs a part of the process until Stop. If it fails, the process ends.
func (p *Process) Go(part func(context.Context) error) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := part(ctx); err != nil && ctx.Err() == nil {
			p.failing.Do(func() {
				p.failure = err
				close(p.failed)
			})
		}
	})
	p.OnStop(func() {
		cancel()
		running.Wait()
	})
}

// Listen opens a port until Stop. An error names the flag that gave the address.
func (p *Process) Listen(flag, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s (%s): %w", address, flag, err)
	}
	p.OnStop(func() { _ = listener.Close() })
	return listener, nil
}

func (p *Process) serveOps(address string) error {
	if address == "" {
		return nil
	}
	listener, err := p.Listen("--ops-listen", address)
	if err != nil {
		return err
	}
	p.OpsAddress = listener.Addr().String()
	p.ServeBeside(listener, p.Telemetry.Ops)
	return nil
}

// ServeBeside answers on a port other than the players', until Stop.
func (p *Process) ServeBeside(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	p.Go(func(ctx context.Context) error {
		context.AfterFunc(ctx, func() { _ = server.Close() })
		return server.Serve(listener)
	})
}

// UseBus takes the result of connecting.
func (p *Process) UseBus(conn *bus.Conn, err error) error {
	if err == nil {
		p.Bus = conn
		conn.TraceWith(p.Telemetry)
		p.OnStop(conn.Close)
	}
	return err
}

// UseStorage is for the roles that reach JetStream.
func (p *Process) UseStorage(ctx context.Context, replicas int) error {
	if err := p.Bus.Install(ctx, replicas, events.Format); err != nil {
		return err
	}
	if err := p.Bus.RequireNoRestore(ctx); err != nil {
		return err
	}
	players, err := account.NewDirectory(p.Bus)
	if err != nil {
		return err
	}
	p.OnStop(players.Close)
	p.Players, p.Chat = players, chat.New(p.Bus, players, frames.Tables{Bus: p.Bus})
	p.Reports = moderation.New(p.Bus, players, frames.Tables{Bus: p.Bus}, p.Chat)
	return nil
}

func (p *Process) serveOpsPage(service string) {
	if p.OpsAddress != "" && p.Bus != nil {
		p.Go(page.Mount(service, p.Telemetry, p.Bus, p.Timeline).Run)
	}
}
