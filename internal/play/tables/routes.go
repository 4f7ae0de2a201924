// Package tables is the gateway's routes that create a table, play at it and follow it.
package tables

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/play/presence"
	"hellapagos/internal/protocol"
)

// Routes is the gateway's side of the tables.
type Routes struct {
	Gateway *gateway.Gateway
	hub     *frames.Hub
	chat    *chat.Routes

	creations *gateway.Limiter
}

type stored struct {
	Version int `json:"version" doc:"The game's version once the command was stored"`
}

// Mount adds the routes to the gateway. The hub must be Run.
func Mount(gw *gateway.Gateway, hub *frames.Hub, talk *chat.Routes) {
	r := &Routes{Gateway: gw, hub: hub, chat: talk}
	mountClock(gw)
	mountQR(gw)
	mountPresets(gw)
	r.mountCreate()
	r.mountRematch()
	r.mountPublic()
	gw.AddTopic("table", r.openTableWithChat)

	type commandInput struct {
		ID   string `path:"id"`
		Body protocol.Command
	}
	gateway.Handle(r.Gateway, gateway.Route{
		Name: "send-command", Method: http.MethodPost, Path: "/v1/games/{id}/commands", SignedIn: true,
		Summary: "Send a command, and hear back once it is stored",
	}, func(ctx context.Context, caller gateway.Caller, in *commandInput) (*gateway.Reply[stored], error) {
		r.Gateway.AwaitTick()
		version, err := r.command(ctx, caller, in.ID, in.Body)
		// A host who has a socket shows up by being sent the claim.
		if err == nil && in.Body.Type == protocol.Say {
			presence.Report(r.Gateway.Bus, in.ID, caller.ID)
		}
		return gateway.Answer(stored{version}, err)
	})

	r.Gateway.HandleRaw(gateway.Raw{
		Route:    gateway.Route{Name: "get-view", Method: http.MethodGet, Path: "/v1/games/{id}", Summary: "The caller's view of a table"},
		Produces: "application/json", Schema: protocol.View{},
		Query: map[string]string{"min_version": "Wait up to 3 s until the view is this new"},
	}, r.view)

	r.Gateway.HandleRaw(gateway.Raw{Route: gateway.Route{
		Name: "stream-views", Method: http.MethodGet, Path: "/v1/games/{id}/stream",
		Summary: "The events view (the current one first), chat, ping and reconnect",
	}, Produces: connections.EventStream}, func(w http.ResponseWriter, request *http.Request, _ gateway.Caller) error {
		return r.Gateway.ServeFeed(w, request, r.openTable, request.PathValue("id"))
	})

	r.Gateway.HandleRaw(gateway.Raw{Route: gateway.Route{
		Name: "open-socket", Method: http.MethodGet, Path: "/v1/games/{id}/socket", Status: http.StatusSwitchingProtocols,
		Summary: "A WebSocket that takes commands, and gives view, chat, ack, error and ping frames",
	}, Produces: "application/json"}, func(w http.ResponseWriter, request *http.Request, _ gateway.Caller) error {
		return r.Gateway.ServeSocket(w, request, r.openTable, request.PathValue("id"), socketFields)
	})
}

func (r *Routes) view(w http.ResponseWriter, request *http.Request, caller gateway.Caller) error {
	minVersion, err := strconv.Atoi(cmp.Or(request.URL.Query().Get("min_version"), "0"))
	if err != nil {
		return protocol.Refuse(protocol.Malformed, "min_version is a whole number")
	}
	frame, err := r.hub.Frame(request.Context(), request.PathValue("id"), minVersion)
	if err != nil {
		return err
	}
	if frame.HasHostClaim() && frame.SeatOf(caller.ID) != nil {
		presence.Report(r.Gateway.Bus, request.PathValue("id"), caller.ID)
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(frame.View(caller.ID), '\n'))
	return nil
}
