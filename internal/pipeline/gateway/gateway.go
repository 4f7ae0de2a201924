// Package gateway is the machinery of routes and topics: who calls, and what they may ask. It knows no rules.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
)

const (
	// MaxBodyBytes is the most that a request's body holds, unless its route allows more.
	MaxBodyBytes = connections.MaxFrameBytes
	// drainTimeout is longer than a command waits for its verdict.
	drainTimeout = 8 * time.Second
	// cutOffAfter leaves time to move to another NATS server.
	cutOffAfter = 2 * time.Second
	// httpsOnly lasts a year, and leaves out subdomains, which may be other sites.
	httpsOnly = "max-age=31536000"
)

// Config is what an operator sets.
type Config struct {
	RateLimit      bool
	TrustedProxies []netip.Prefix
	// TrustedHops is how many proxies in a row are believed, or 0 for all that are trusted.
	TrustedHops int
	// PublicURL is the origin of our own pages, such as https://play.example, or empty if it is unknown.
	PublicURL string
	// AllowedOrigins may call the API from a browser, besides our own pages. "*" allows all.
	AllowedOrigins []string
	MaxConnections int
}

// Gateway serves the routes that features add to it.
type Gateway struct {
	Bus       *bus.Conn
	Telemetry *telemetry.Telemetry
	// Budget is for whatever a caller causes to be stored.
	Budget *budget.Meter
	// Authenticate turns a token into a caller, or refuses it. With the refusal Banned it gives the
	// caller too. It is set before Serve.
	Authenticate func(ctx context.Context, token string) (Caller, error)
	// Recheck refuses a caller whom Authenticate would no longer admit. It is set before Serve.
	Recheck func(ctx context.Context, caller Caller) error
	// Page serves every path outside the API. It is set before Serve.
	Page http.Handler

	config      Config
	mux         *http.ServeMux
	api         huma.API
	players     *Limiter
	strangers   *Limiter
	connections *connections.Set
	proxies     *proxies
	// routes and inputs go by the mux's patterns.
	routes map[string]Route
	inputs map[string]input
	topics map[string]OpenFeed
	// scopes goes by the routes' names.
	scopes    map[string][]protocol.Scope
	keyTopics []string
	load      load
	ticks     ticks
	seating   seating
	// guarded is the mux, behind the checks that hold for every route.
	guarded   http.Handler
	nameEpoch atomic.Uint64
}

// New makes a gateway with no routes but its OpenAPI document.
func New(conn *bus.Conn, config Config, tel *telemetry.Telemetry) *Gateway {
	g := &Gateway{Bus: conn, Telemetry: tel, config: config, mux: http.NewServeMux(), routes: map[string]Route{}, topics: map[string]OpenFeed{}, proxies: newProxies(config, tel.Log)}
	tel.Join("gateway")
	g.Budget = budget.NewMeter(conn, config.RateLimit)
	g.api, g.inputs = newAPI(g.mux), map[string]input{}
	g.api.OpenAPI().OnAddOperation = append(g.api.OpenAPI().OnAddOperation, g.noteInput)
	g.players = g.NewLimiter(playerRequestsPerSecond, playerBurst)
	g.strangers = g.NewLimiter(addressRequestsPerSecond, addressBurst)
	g.connections = connections.NewSet(connections.Config{
		Max: config.MaxConnections, LimitEach: config.RateLimit, Open: tel.Connections, OnTick: g.OnTick, AwaitTick: g.AwaitTick,
	})
	g.guarded = http.HandlerFunc(g.serveAdmitted)
	if len(config.AllowedOrigins) > 0 {
		g.guarded = g.newCORS().Handler(g.guarded)
	}
	g.mountTopics()
	g.mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		problem.Write(w, protocol.Refuse(protocol.NotFound, "there is no such %s route", r.Method))
	})
	return g
}

// Serve answers on the listener until ctx ends. Then it tells its streams to reconnect, and lets
// requests finish. Until the bus is discovered, the API answers 503.
func (g *Gateway) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: g, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: log.New(errorLog{g.Telemetry.Log}, "", 0),
	}
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	background.Go(func() {
		if g.Bus.Partitions() == 0 && g.Bus.Discover(ctx) != nil {
			return
		}
		background.Go(func() { g.Budget.Run(ctx) })
		g.keepBeating(ctx)
	})
	background.Go(func() {
		<-ctx.Done()
		draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
		defer cancel()
		g.connections.Drain()
		if server.Shutdown(draining) != nil {
			_ = server.Close()
		}
		g.connections.Wait(draining)
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve HTTP: %w", err)
	}
	return nil
}

// keepBeating also sends the streams elsewhere while the bus is out of reach. They would stay open
// and show nothing, while the other gateways keep the clocks running.
func (g *Gateway) keepBeating(ctx context.Context) {
	for reachedAt := time.Now(); bus.Tick(ctx, bus.BeatInterval); {
		if g.Bus.Connected() {
			reachedAt = time.Now()
			g.Bus.BeatGateway()
		} else if time.Since(reachedAt) > cutOffAfter {
			g.connections.SendAway()
		}
	}
}

// Ready says why the gateway should get no traffic, or nil.
func (g *Gateway) Ready() error {
	switch {
	case g.connections.Draining():
		return errors.New("the gateway is draining")
	case g.Bus.Partitions() == 0:
		return errors.New("no coordinator or projector has answered yet")
	default:
		return nil
	}
}

// ServeHTTP applies what holds for every route: origins, tokens, and rate limits.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Behind a proxy, only the public URL tells that the browser has used HTTPS.
	if r.TLS != nil || strings.HasPrefix(g.config.PublicURL, "https://") {
		w.Header().Set("Strict-Transport-Security", httpsOnly)
	}
	if !strings.HasPrefix(r.URL.Path, "/v1/") && r.URL.Path != "/openapi.json" {
		g.Page.ServeHTTP(w, r)
		return
	}
	_, r.Pattern = g.mux.Handler(r)
	response, r := g.Telemetry.StartRequest(w, r, cmp.Or(r.Pattern, "other"))
	defer response.Finish()
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	g.guarded.ServeHTTP(response, r)
}

func (g *Gateway) serveAdmitted(w http.ResponseWriter, r *http.Request) {
	caller, err := g.admit(r, g.routes[r.Pattern])
	if err == nil {
		err = g.refuseUnread(w, r)
	}
	if err != nil {
		problem.Write(w, err)
		return
	}
	g.mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
}

func (g *Gateway) admit(r *http.Request, route Route) (Caller, error) {
	stranger := g.proxies.callerOf(r)
	address := stranger.Address
	if g.Bus.Partitions() == 0 {
		return Caller{}, protocol.Refuse(protocol.Unavailable, "the service is starting")
	}
	if route.AnyToken {
		return stranger, g.strangers.Allow(address)
	}
	token, offered := tokenOf(r)
	// A caller with no token has no seat.
	if !offered || route.Newcomer {
		if err := g.AdmitNewcomer(); err != nil {
			return Caller{}, err
		}
	}
	if !offered {
		return stranger, g.strangers.Allow(address)
	}
	caller, err := g.Authenticate(r.Context(), token)
	if route.EvenIfBanned && protocol.CodeOf(err) == protocol.Banned {
		err = nil
	}
	if err != nil {
		if limited := g.strangers.Allow(address); limited != nil {
			return Caller{}, limited
		}
		return Caller{}, err
	}
	caller.Address, caller.behindUnnamedProxy = address, stranger.behindUnnamedProxy
	if err := g.players.Allow(caller.ID); err != nil {
		return Caller{}, err
	}
	return g.withinScope(caller, route)
}

// Disconnect ends a player's streams, whose token may no longer be good, and starts a new NameEpoch.
func (g *Gateway) Disconnect(player string) {
	g.connections.EndPlayer(player)
	g.nameEpoch.Add(1)
}

// IsConnected says whether a player has a socket or an event stream open here. A program with their key doesn't count.
func (g *Gateway) IsConnected(player string) bool {
	return g.connections.Holds(player, func(held connections.Reader) bool {
		r, _ := held.(reader)
		return r.caller.Key == nil
	})
}

// NameEpoch grows whenever a name may have been erased. A cached reply that holds names is good
// only in the epoch in which it was asked for.
func (g *Gateway) NameEpoch() uint64 { return g.nameEpoch.Load() }
