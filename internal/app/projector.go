package app

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/history"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/play/archive"
	"hellapagos/internal/play/export"
	"hellapagos/internal/play/invite"
	"hellapagos/internal/play/mygames"
	"hellapagos/internal/play/tables"
	"hellapagos/internal/tournament/broadcast"
	"hellapagos/internal/tournament/season"
	"hellapagos/internal/tournament/service"
)

// Projector is the command that runs that role.
type Projector struct {
	NATSFlags
	OpsFlags
	CacheDir string `placeholder:"DIR" help:"Keep the caches of ratings and lists in this folder, which no other projector uses. Without it, each start makes them again in a temporary one."`
}

// Run serves until ctx ends.
func (c *Projector) Run(ctx context.Context) error { return Run(ctx, c) }

// Start implements Server.
func (c *Projector) Start(ctx context.Context, logs io.Writer) (*Process, error) {
	return startOnStorage(ctx, "projector", c.NATSFlags, c.OpsFlags, logs, func(p *Process) error {
		p.CacheDir = c.CacheDir
		_, err := p.Project(time.Now)
		return err
	})
}

// Project adds the role of projector, with the services that run beside it. Channels tell the time by now.
func (p *Process) Project(now func() time.Time) (*projector.Projector, error) {
	if err := p.makeCacheDir(); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the caches (--cache-dir): %w", err)
	}
	seats := service.NewSeats(p.Bus)
	p.OnStop(p.Players.OnForget(seats.Forget))
	signIns := signin.NewStore(p.Bus, p.Players)
	invitations := invite.New(p.Bus, p.Chat)
	stop, err := slices.Concat(
		signIns.Endpoints(),
		p.Chat.Endpoints(),
		p.Reports.Endpoints(),
		archive.Archive{Bus: p.Bus, Name: p.Players.Name, Labels: seats.Labels, Chat: p.Chat, Airing: seats.Airing}.Endpoints(),
		invitations.Endpoints(),
		export.Service{Players: p.Players, SignIns: signIns, Chat: p.Chat}.Endpoints(),
	).Start(p.Bus)
	if err != nil {
		return nil, err
	}
	p.OnStop(stop)

	erasure := []account.ErasureStep{
		func(ctx context.Context, player string) error { return service.Erase(ctx, p.Bus, player) },
		season.NewStore(p.Bus).Erase,
		p.Reports.Erase,
		signIns.Erase,
		invitations.Erase,
		func(ctx context.Context, _ string) error { return history.Erase(ctx, p.Bus) },
		func(ctx context.Context, player string) error { return tables.Withdraw(ctx, p.Bus, player) },
	}
	p.Go(func(ctx context.Context) error { return p.Players.Serve(ctx, erasure...) })

	p.Go(func(ctx context.Context) error {
		return p.caches().Run(ctx, history.Schema, func(ctx context.Context, cache *projection.Cache) error {
			return history.Run(ctx, p.Bus, p.Players, cache)
		})
	})

	role := &projector.Projector{
		Bus: p.Bus, Telemetry: p.Telemetry, Kinds: Kinds(),
		Subscribers: []func(*projector.Partition) projector.Subscriber{
			func(partition *projector.Partition) projector.Subscriber {
				return tables.NewModel(partition, p.Players, seats)
			},
			mygames.NewLive,
		},
		Workers: []projector.Worker{
			func(ctx context.Context, partition *projector.Partition) error {
				tournaments := service.New(partition, p.Players, p.Chat, p.Reports)
				return tournaments.Run(ctx, broadcast.New(p.Bus, tournaments, p.Players, seats, p.Chat, now).Endpoints())
			},
			func(ctx context.Context, partition *projector.Partition) error {
				return season.New(p.Bus, p.Players).Run(ctx, partition.Number)
			},
		},
	}
	p.Go(role.Run)
	return role, nil
}

func (p *Process) makeCacheDir() (err error) {
	if p.CacheDir != "" {
		return os.MkdirAll(p.CacheDir, 0o700)
	}
	if p.CacheDir, err = os.MkdirTemp("", "hellapagos-cache"); err == nil {
		p.OnStop(func() { _ = os.RemoveAll(p.CacheDir) })
	}
	return err
}

func (p *Process) caches() projection.Folder {
	return projection.Folder{Path: p.CacheDir, Bus: p.Bus, Log: p.Telemetry.Log}
}
