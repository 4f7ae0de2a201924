package chat

import (
	"context"
	"encoding/json"
	"net/http"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

const (
	messagesPerSecond = 1
	messageBurst      = 30
	latestMessages    = 50
)

type pageRequest struct {
	Game  string `path:"id"`
	After uint64 `query:"after" doc:"A message's id"`
	Limit int    `query:"limit" default:"100" minimum:"1" doc:"A page holds at most 200 messages"`
}

// Routes is a gateway's side of the chat.
type Routes struct {
	conn     *bus.Conn
	messages *gateway.Limiter
}

// Mount adds the route that reads chat.
func Mount(gw *gateway.Gateway) *Routes {
	gateway.Handle(gw, gateway.Route{
		Name: "read-chat", Method: http.MethodGet, Path: "/v1/games/{id}/chat",
		Summary: "Read a table's chat, oldest first",
	}, func(ctx context.Context, caller gateway.Caller, in *pageRequest) (*gateway.Reply[Page], error) {
		return gateway.Answer(readQuery.Ask(ctx, gw.Bus, reading{Game: in.Game, Reader: caller.ID, After: in.After, Limit: in.Limit}))
	})
	return &Routes{gw.Bus, gw.NewLimiter(messagesPerSecond, messageBurst)}
}

// Say carries out a caller's say command.
func (r *Routes) Say(ctx context.Context, caller gateway.Caller, game string, command protocol.Command) (int, error) {
	if err := r.messages.Allow(caller.ID); err != nil {
		return 0, err
	}
	return Say(ctx, r.conn, game, caller.ID, command)
}

// FirstPage is a table's oldest messages as a reader who may read them sees them, in JSON.
func (r *Routes) FirstPage(ctx context.Context, game, reader string) ([]byte, error) {
	page, err := readQuery.Ask(ctx, r.conn, reading{Game: game, Reader: reader, Limit: maxPage, Allowed: true})
	if err != nil {
		return nil, err
	}
	return json.Marshal(page)
}

// LatestForStrangers is the end of a table's chat, for a table whose chat is open.
func (r *Routes) LatestForStrangers(ctx context.Context, game string) ([]protocol.Message, error) {
	page, err := readQuery.Ask(ctx, r.conn, reading{Game: game, Limit: latestMessages, Latest: true})
	return page.Messages, err
}
