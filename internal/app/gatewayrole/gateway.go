// Package gatewayrole wires the gateway and its features.
package gatewayrole

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"

	"hellapagos/internal/app"
	"hellapagos/internal/app/apidoc"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/history"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/changes"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/play/export"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/play/invite"
	"hellapagos/internal/play/mygames"
	"hellapagos/internal/play/mytables"
	"hellapagos/internal/play/presence"
	"hellapagos/internal/play/publictables"
	"hellapagos/internal/play/push"
	"hellapagos/internal/play/quickmatch"
	"hellapagos/internal/play/replays"
	"hellapagos/internal/play/reviews"
	"hellapagos/internal/play/rounds"
	"hellapagos/internal/play/tables"
	"hellapagos/internal/tournament/api"
	"hellapagos/internal/tournament/broadcast"
	"hellapagos/internal/tournament/feed"
	"hellapagos/internal/tournament/live"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/webhooks"
	"hellapagos/web"
)

// Command is the command that runs that role.
type Command struct {
	HTTPFlags
	app.NATSFlags
	app.OpsFlags
}

// Run serves until ctx ends.
func (c *Command) Run(ctx context.Context) error { return app.Run(ctx, c) }

// Start implements app.Server.
func (c *Command) Start(ctx context.Context, logs io.Writer) (*app.Process, error) {
	return app.Start(ctx, "gateway", c.OpsFlags, logs, func(p *app.Process) error {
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
		go p.Bus.WatchUsage(p.Bus.AskUsage)
		return Add(p, listener, c.HTTPFlags)
	})
}

// Add adds the role of gateway.
func Add(p *app.Process, listener net.Listener, flags HTTPFlags) error {
	config, err := flags.config()
	if err != nil {
		return err
	}
	cdn, err := flags.cdn(config.PublicURL)
	if err != nil {
		return err
	}
	ring, err := token.NewRing(flags.TokenKey)
	if err != nil {
		return err
	}
	provider, err := flags.provider()
	if err != nil {
		return err
	}
	role := gateway.New(p.Bus, config, p.Telemetry)
	role.Page = web.Handler(p.Telemetry.Log, web.Options{PublicURL: config.PublicURL, CDN: cdn, Preview: api.Previews(p.Bus, config.PublicURL)})
	hub := frames.NewHub(role)
	notices := changes.Mount(role, moderation.CheckModerator)
	p.Go(notices.Run)
	gate, err := account.NewGate(p.Bus, ring, func(player string) {
		role.Disconnect(player)
		hub.Redraw(player)
		notices.Note(changes.Players)
	})
	if err != nil {
		return err
	}
	p.OnStop(gate.Close)
	gate.Mount(role)
	signin.Mount(role, gate, provider)
	p.Go(func(ctx context.Context) error { hub.Run(ctx); return nil })
	tables.Mount(role, hub, chat.Mount(role))
	publictables.Mount(role)
	rounds.Mount(role)
	p.Go(mytables.Mount(role).Run)
	replays.Mount(role)
	reviews.Mount(role)
	api.Mount(role, config.PublicURL, provider.Issuer != "", cmp.Or(int64(flags.MaxRosterMB)<<20, roster.MaxBytes))
	live.Mount(role)
	broadcast.Mount(role)
	feed.Mount(role)
	webhooks.Mount(role)
	push.Mount(role, config.PublicURL)
	p.Go(func(ctx context.Context) error { return presence.AnswerRollCalls(ctx, p.Bus, role.IsConnected) })
	invite.Mount(role)
	quickmatch.Mount(role)
	mygames.Mount(role)
	export.Mount(role, service.Entries)
	moderation.Mount(role)
	history.Mount(role)
	mountSite(role, flags)
	if err := role.AdmitKeys(keyAccess); err != nil {
		return err
	}
	if err := apidoc.Describe(role.Document(), role.ScopesOf); err != nil {
		return err
	}

	p.Address = listener.Addr().String()
	p.Telemetry.ReadyWhen(role.Ready)
	p.Go(func(ctx context.Context) error { return role.Serve(ctx, listener) })
	p.Telemetry.Log.Info("serving", "url", flags.scheme()+"://"+p.Address, "ops", p.OpsAddress)
	return nil
}
