package chat

import (
	"context"
	"net/http"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

const (
	messagesPerSecond = 1
	messageBurst      = 30
)

type pageRequest struct {
	Game  string `path:"id"`
	After uint64 `query:"after" doc:"A message's id"`
	Limit int    `query:"limit" default:"100" minimum:"1" doc:"A page holds at most 200 messages"`
}

// Mount adds the route that reads chat, and gives what carries out a say command.
func Mount(gw *gateway.Gateway) gateway.CommandFunc {
	gateway.Handle(gw, gateway.Route{
		Name: "read-chat", Method: http.MethodGet, Path: "/v1/games/{id}/chat",
		Summary: "Read a table's chat, oldest first",
	}, func(ctx context.Context, caller gateway.Caller, in *pageRequest) (*gateway.Reply[Page], error) {
		return gateway.Answer(readQuery.Ask(ctx, gw.Bus, reading{in.Game, caller.ID, in.After, in.Limit}))
	})
	messages := gw.NewLimiter(messagesPerSecond, messageBurst)
	return func(ctx context.Context, caller gateway.Caller, game string, command protocol.Command) (int, error) {
		if err := messages.Allow(caller.ID); err != nil {
			return 0, err
		}
		return Say(ctx, gw.Bus, game, caller.ID, command)
	}
}
