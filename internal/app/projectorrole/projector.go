// Package projectorrole wires the projector and its features.
package projectorrole

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/ops/revocation"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/history"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/archiver"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/projection"
	_ "hellapagos/internal/pipeline/projection/driver" // Only this role opens a cache.
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/play/export"
	"hellapagos/internal/play/invite"
	"hellapagos/internal/play/mygames"
	"hellapagos/internal/play/mytables"
	"hellapagos/internal/play/presence"
	"hellapagos/internal/play/publictables"
	"hellapagos/internal/play/push"
	"hellapagos/internal/play/replays"
	"hellapagos/internal/play/reviews"
	"hellapagos/internal/play/rounds"
	"hellapagos/internal/play/views"
	"hellapagos/internal/tournament/broadcast"
	"hellapagos/internal/tournament/commands"
	"hellapagos/internal/tournament/entry"
	"hellapagos/internal/tournament/feed"
	"hellapagos/internal/tournament/listing"
	"hellapagos/internal/tournament/qualifiers"
	"hellapagos/internal/tournament/reminders"
	"hellapagos/internal/tournament/rosterimport"
	"hellapagos/internal/tournament/rosterstore"
	"hellapagos/internal/tournament/sanctions"
	"hellapagos/internal/tournament/season"
	"hellapagos/internal/tournament/series"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
	"hellapagos/internal/tournament/webhooks"
)

// Command is the command that runs that role.
type Command struct {
	app.NATSFlags
	app.OpsFlags
	ArchiveFlags
	BackupFlags
	OutboundFlags
	CacheDir string `placeholder:"DIR" help:"Keep the caches of ratings and lists in this folder, which no other projector uses. Without it, each start makes them again in a temporary one."`
}

// Run serves until ctx ends.
func (c *Command) Run(ctx context.Context) error { return app.Run(ctx, c) }

// Start implements app.Server.
func (c *Command) Start(ctx context.Context, logs io.Writer) (*app.Process, error) {
	return app.StartOnStorage(ctx, "projector", c.NATSFlags, c.OpsFlags, logs, func(p *app.Process) error {
		p.CacheDir = c.CacheDir
		if err := c.UseOutbound(p); err != nil {
			return err
		}
		files, mover, err := c.OpenArchive(p, "")
		if err != nil {
			return err
		}
		keeper, err := c.Keeper(p, files)
		if err != nil {
			return err
		}
		_, err = Add(p, time.Now, keeper, mover)
		return err
	})
}

// Add adds the role of projector, with the services that run beside it. Channels tell the time by now. mover may be nil.
func Add(p *app.Process, now func() time.Time, backups Backups, mover *archiver.Archiver) (*projector.Projector, error) {
	if err := makeCacheDir(p); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the caches (--cache-dir): %w", err)
	}
	seats := service.NewSeats(p.Bus)
	p.OnStop(p.Players.OnForget(seats.Forget))
	signIns := signin.NewStore(p.Bus, p.Players)
	invitations := invite.New(p.Bus, p.Chat)
	pushes := push.New(p.Bus, p.Players, p.Outbound)
	stores := service.Stores{
		Bus: p.Bus, Players: p.Players, Chat: p.Chat, Reports: p.Reports,
		Texts: texts.NewStore(p.Bus, p.Players), Rosters: rosterstore.New(p.Bus), Seasons: season.NewStore(p.Bus),
	}
	p.OnStop(p.Players.OnForget(stores.Texts.Forget))
	p.Reports.Describe = sanctions.Describe(stores)
	stop, err := slices.Concat(
		p.Players.Endpoints(),
		signIns.Endpoints(),
		p.Chat.Endpoints(),
		p.Reports.Endpoints(),
		replays.Service{Bus: p.Bus, Name: p.Players.Name, Labels: seats.Labels, Chat: p.Chat, Airing: seats.Airing}.Endpoints(),
		invitations.Endpoints(),
		pushes.Endpoints(),
		presence.RollCallEndpoints(p.Bus),
		mygames.Names{Players: p.Players, Labels: seats.Labels}.Endpoints(),
		export.Service{Players: p.Players, SignIns: signIns, Chat: p.Chat, Reports: p.Reports, Pushes: pushes}.Endpoints(),
	).Start(p.Bus)
	if err != nil {
		return nil, err
	}
	p.OnStop(stop)

	// handlers are all that follows from an event, but for the tournaments' own.
	handlers := slices.Concat(p.Players.Handlers(), p.Reports.Handlers(), signIns.Handlers(), presence.Handlers(p.Bus), []reactor.Handler{
		account.OnErasure("seasons", stores.Seasons.Erase), account.OnErasure("former-seats", invitations.Erase), account.OnErasure("push", pushes.Erase),
		account.OnErasure("history", func(ctx context.Context, player string) error { return history.Erase(ctx, p.Bus, p.Players, player) }),
	}, broadcast.Handlers(p.Bus), revocation.Handlers(backups.List))
	serveTournaments := func(ctx context.Context, partition *projector.Partition) error {
		tournaments := service.New(partition, stores)
		defer p.Players.OnForget(tournaments.Forget)()
		entries := entry.New(tournaments, signIns)
		orders, sanctioned := commands.New(tournaments, entries), sanctions.Service{Service: tournaments}
		qualifying := qualifiers.Service{Service: tournaments}
		hooks := webhooks.New(tournaments, partition, p.Outbound)
		outgoing := sending(p, slices.Concat(hooks.Handlers(), reminders.Handlers(tournaments, pushes)))
		stop, err := slices.Concat(
			qualifying.Endpoints(), feed.Endpoints(tournaments), hooks.Endpoints(),
			tournaments.Endpoints(ctx), entries.Endpoints(), orders.Endpoints(), sanctioned.Endpoints(), rosterimport.Endpoints(tournaments),
			broadcast.New(p.Bus, tournaments, p.Players, seats, p.Chat, now).Endpoints(ctx),
		).StartOwner(p.Bus, partition.Number)
		if err != nil {
			return err
		}
		defer stop()
		return reactor.Run(ctx, partition, slices.Concat(handlers, outgoing, entries.Handlers(), orders.Handlers(), sanctioned.Handlers(), qualifying.Handlers(), series.Handlers(tournaments))...)
	}

	p.Go(func(ctx context.Context) error {
		return caches(p).Run(ctx, history.Schema, func(ctx context.Context, cache *projection.Cache) error {
			return history.Run(ctx, p.Bus, p.Players, cache)
		})
	})

	reviewer := reviews.New(p.Bus)
	p.Go(reviewer.Run)

	lists := listing.Index(stores.Texts)
	role := &projector.Projector{
		Bus: p.Bus, Telemetry: p.Telemetry, Kinds: app.Kinds(),
		Subscribers: []func(*projector.Partition) projector.Subscriber{
			func(partition *projector.Partition) projector.Subscriber {
				return views.NewModel(partition, p.Players, seats, p.Chat)
			},
			func(partition *projector.Partition) projector.Subscriber {
				return publictables.NewIndex(partition, p.Players)
			},
			mytables.NewIndex, mygames.NewLive, rounds.NewBook,
		},
		Workers: []projector.Worker{
			presence.Serve, reviewer.Serve, serveTournaments, keep(p, lists), keep(p, moderation.Index),
			func(ctx context.Context, partition *projector.Partition) error {
				return season.New(p.Bus, p.Players).Run(ctx, partition.Number)
			},
		},
		Singletons: []lease.Singleton{
			func(ctx context.Context) error { return vault.Sweep(ctx, p.Bus) },
			backups.Run,
		},
	}
	if mover != nil {
		role.Workers = append(role.Workers, mover.Worker(reactor.CatchUp, lists.CatchUp))
	}
	if p.Outbound != nil {
		makePushKeys(p, pushes)
		role.Subscribers = append(role.Subscribers, pushes.WatchSlowGames)
	}
	p.Go(role.Run)
	return role, nil
}

func makeCacheDir(p *app.Process) (err error) {
	if p.CacheDir != "" {
		return os.MkdirAll(p.CacheDir, 0o700)
	}
	if p.CacheDir, err = os.MkdirTemp("", "hellapagos-cache"); err == nil {
		p.OnStop(func() { _ = os.RemoveAll(p.CacheDir) })
	}
	return err
}

func caches(p *app.Process) projection.Folder {
	return projection.Folder{Path: p.CacheDir, Bus: p.Bus, Log: p.Telemetry.Log}
}

// keep holds an index's file until Stop, and gives the worker that fills it.
func keep(p *app.Process, index projector.Index) projector.Worker {
	hold, worker := index.Start(caches(p))
	p.Go(hold)
	return worker
}
