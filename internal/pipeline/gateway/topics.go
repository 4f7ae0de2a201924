package gateway

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/protocol"
)

// OpenFeed is a connections.Open for a caller, and for the thing with the key.
type OpenFeed func(ctx context.Context, caller Caller, key string, notify func()) (connections.Feed, error)

// AddTopic lets a page follow "KIND/KEY", or just "KIND", over its one connection. It is called before Serve.
func (g *Gateway) AddTopic(kind string, open OpenFeed) {
	g.topics[kind] = g.topicWithinScope(kind, open)
}

func (g *Gateway) mountTopics() {
	g.HandleRaw(Raw{Route: Route{
		Name: "open-topics-socket", Method: http.MethodGet, Path: "/v1/socket", Status: http.StatusSwitchingProtocols,
		Summary: "A WebSocket that follows any topics, and takes commands for their tables",
	}, Produces: "application/json"}, func(w http.ResponseWriter, r *http.Request, caller Caller) error {
		if err := g.checkUpgrade(r); err != nil {
			return err
		}
		return g.connections.ServeTopicsSocket(w, r, reader{g, caller})
	})
	g.HandleRaw(Raw{Route: Route{
		Name: "stream-topics", Method: http.MethodPost, Path: "/v1/stream",
		Summary: `The frames of /v1/socket as server-sent events, for the topics of the body {"topics": […]}`,
	}, Accepts: "application/json", Produces: connections.EventStream}, func(w http.ResponseWriter, r *http.Request, caller Caller) error {
		return g.connections.ServeTopicsEvents(w, r, reader{g, caller})
	})
}

// ServeFeed answers with one feed as server-sent events. It returns an error only if it has written nothing.
func (g *Gateway) ServeFeed(w http.ResponseWriter, r *http.Request, open OpenFeed, key string) error {
	asking := reader{g, CallerOf(r.Context())}
	return g.connections.ServeEvents(w, r, asking, asking.opener(open, key))
}

// ServeSocket is ServeFeed over a WebSocket, which also takes commands. fields names the field of each event's data.
func (g *Gateway) ServeSocket(w http.ResponseWriter, r *http.Request, open OpenFeed, key string, fields map[string]string) error {
	if err := g.checkUpgrade(r); err != nil {
		return err
	}
	asking := reader{g, CallerOf(r.Context())}
	return g.connections.ServeSocket(w, r, asking, asking.opener(open, key), fields)
}

func (g *Gateway) checkUpgrade(r *http.Request) error {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return protocol.Refuse(protocol.Malformed, "this route is a WebSocket")
	}
	if !g.allowsOrigin(r) {
		return protocol.Refuse(protocol.Forbidden, "this origin is not allowed")
	}
	return nil
}

// reader is a caller as a connections.Reader.
type reader struct {
	gateway *Gateway
	caller  Caller
}

func (r reader) opener(open OpenFeed, key string) connections.Open {
	return func(ctx context.Context, notify func()) (connections.Feed, error) {
		return open(ctx, r.caller, key, notify)
	}
}

func (r reader) Holder() (string, bool) {
	return cmp.Or(r.caller.ID, r.caller.Address), r.caller.ID != ""
}

func (r reader) AllowFrame() error {
	if r.caller.ID == "" {
		return r.gateway.strangers.Allow(r.caller.Address)
	}
	return r.gateway.players.Allow(r.caller.ID)
}

func (r reader) AllowCommand() error {
	return cmp.Or(r.AllowFrame(), r.caller.Require(protocol.ScopePlay))
}

func (r reader) Recheck(ctx context.Context) error {
	if r.caller.ID == "" {
		return nil
	}
	return r.gateway.Recheck(ctx, r.caller)
}

func (r reader) OpenTopic(ctx context.Context, topic string, notify func()) (connections.Feed, error) {
	kind, key, _ := strings.Cut(topic, "/")
	open := r.gateway.topics[kind]
	if open == nil {
		return nil, connections.ErrNoTopic
	}
	return open(ctx, r.caller, key, notify)
}
