// Package api holds the routes under /v1/tournaments and /v1/seasons. It runs in the gateway, and asks the service
// of each tournament's partition.
package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/commands"
	"hellapagos/internal/tournament/entry"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

const (
	root = "/v1/tournaments"
	one  = root + "/{id}"
	// A hall on one network has room to type a password at once, and a guesser is then slow.
	guessesPerSecond = 2
	guessBurst       = 2000
)

type api struct {
	conn   *bus.Conn
	budget *budget.Meter
	// The limits are by address, as guests are free. heavy is for large uploads and exports.
	creations, bots, invitations, heavy, guesses *gateway.Limiter
	pages, files                                 *replyCache
	uploads                                      chan struct{}
	// unpacking is held to read a large workbook.
	unpacking   chan struct{}
	upcoming    *cache.Cache[Paging, protocol.TournamentList]
	publicURL   string
	hasProvider bool
	// seesUnnamedProxy says that callers' networks cannot be told apart.
	seesUnnamedProxy func() bool
}

func post(name, path, summary string) gateway.Route {
	return gateway.Route{Name: name, Method: http.MethodPost, Path: path, Summary: summary, SignedIn: true}
}

// Mount adds the routes. publicURL is empty if the site's address is unknown. hasProvider says that
// players can sign in through an OpenID Connect provider.
func Mount(gw *gateway.Gateway, publicURL string, hasProvider bool, maxRosterBytes int64) {
	a := &api{
		conn: gw.Bus, budget: gw.Budget, creations: gw.NewLimiter(0.1, 30), bots: gw.NewLimiter(100, rules.MaxEntrants), heavy: gw.NewLimiter(1, 30),
		guesses: gw.NewLimiter(guessesPerSecond, guessBurst), invitations: gw.NewLimiter(1, 2*rules.MaxInvited),
		pages: newCache(maxPages, time.Second, gw.NameEpoch), files: newCache(maxFiles, time.Minute, gw.NameEpoch),
		uploads: make(chan struct{}, uploadsAtOnce), unpacking: make(chan struct{}, 1), publicURL: publicURL, hasProvider: hasProvider,
		upcoming:         cache.New[Paging, protocol.TournamentList](cache.Options{Size: maxPages, Lifetime: time.Second}),
		seesUnnamedProxy: gw.SeesUnnamedProxy,
	}
	create := post("create-tournament", root, "Create a tournament")
	create.Status, create.Newcomer = http.StatusCreated, true
	gateway.Handle(gw, create, a.create)
	gateway.Handle(gw, post("send-tournament-command", one+"/commands", "Send a command to a tournament"), a.command)
	gateway.Handle(gw, storing(post("claim-personal-link", one+"/claim", "Become the entrant that a personal link is for")), forward(a, entry.Claim))
	gateway.Handle(gw, post("recover-tournament", one+"/recover", "Become the owner, with the recovery code"), forward(a, commands.Recover))
	a.mountReads(gw)
	a.mountStandings(gw)
	a.mountRecords(gw)
	a.mountRoster(gw, maxRosterBytes)
	a.mountChat(gw)
	a.mountCalendar(gw)
	a.mountSeasons(gw)
	a.mountBudget(gw)
}

type creation struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"A retry with the same key gives the same tournament"`
	Body           sentTournament
}

func (a *api) create(ctx context.Context, caller gateway.Caller, in *creation) (*gateway.Reply[protocol.TournamentCreated], error) {
	if err := a.conn.RequireRoom(); err != nil {
		return nil, err
	}
	if err := a.creations.Allow(caller.Address); err != nil {
		return nil, err
	}
	body, err := a.complete(ctx, caller.ID, in.Body)
	if err != nil {
		return nil, err
	}
	if err := a.checkEnforceable(body.Conditions); err != nil {
		return nil, err
	}
	id := caller.NewID("tournament", in.IdempotencyKey)
	var created protocol.TournamentCreated
	err = a.budget.Buy(ctx, caller.Payer(), bytesOf(body), func() (err error) {
		created, err = service.Ask(ctx, a.conn, commands.Create, service.Request[protocol.NewTournament]{Tournament: id, By: caller.ID, Body: body})
		return err
	})
	if caller.Key != nil {
		created.RecoveryCode = "" // It would outlast the key's revocation.
	}
	return gateway.Answer(created, err)
}

// checkEnforceable refuses conditions that this site could not hold entrants to.
func (a *api) checkEnforceable(conditions protocol.Conditions) error {
	switch {
	case conditions.Provider && !a.hasProvider:
		return protocol.Refuse(protocol.BadOption, "conditions.provider would keep everyone out, as this site has no sign-in provider")
	case conditions.MaxPerNetwork > 0 && a.seesUnnamedProxy():
		return protocol.Because("unnamed_proxy").Refuse(protocol.BadOption,
			"conditions.max_per_network cannot hold, as this site is behind a proxy and cannot tell networks apart; its operator must set --trusted-proxies")
	}
	return nil
}

type change[Body any] struct {
	ID   string `path:"id"`
	Body Body
}

// Stored says at which version of the tournament a command was stored.
type Stored struct {
	Version int `json:"version"`
}

func (a *api) command(ctx context.Context, caller gateway.Caller, in *change[protocol.TournamentCommand]) (*gateway.Reply[Stored], error) {
	if err := caller.Require(scopeOf(in.Body)); err != nil {
		return nil, err
	}
	// A co-organiser's rights would outlast the key's revocation.
	if caller.Key != nil && in.Body.Type == protocol.DoAddOrganiser {
		return nil, gateway.ErrNotForKeys
	}
	// One small request can ask for much memory and many games.
	if count := *cmp.Or(in.Body.Count, new(1)); in.Body.Type == protocol.DoAddBots && count <= rules.MaxEntrants {
		if err := a.bots.AllowMany(caller.Address, max(count, 1)); err != nil {
			return nil, err
		}
	}
	// An invitation reaches people who did not ask for it.
	if err := a.invitations.AllowMany(caller.Address, min(len(in.Body.Players), rules.MaxInvited)); err != nil {
		return nil, err
	}
	if in.Body.Password != "" {
		if err := a.guesses.Allow(caller.Address); err != nil {
			return nil, err
		}
	}
	return a.commandInBudget(ctx, caller, in)
}

// scopeOf is what a key needs to send a command.
func scopeOf(command protocol.TournamentCommand) protocol.Scope {
	switch declared, err := rules.CommandOf(command); {
	case err != nil:
		return protocol.ScopeRead // The service refuses it, whatever the key.
	case declared.By == rules.Player:
		return protocol.ScopePlay
	}
	return protocol.ScopeOrganise
}

// forward makes a handler that passes its body to the service.
func forward[Body any](a *api, query rpc.Request[service.Request[Body], int]) func(context.Context, gateway.Caller, *change[Body]) (*gateway.Reply[Stored], error) {
	return func(ctx context.Context, caller gateway.Caller, in *change[Body]) (*gateway.Reply[Stored], error) {
		version, err := service.Ask(ctx, a.conn, query, service.Request[Body]{Tournament: in.ID, By: caller.ID, Address: caller.Network(), Body: in.Body})
		return gateway.Answer(Stored{version}, err)
	}
}
