package tables

import (
	"context"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

// Public is a table as a stranger sees it.
type Public struct {
	View protocol.View      `json:"view"`
	Chat []protocol.Message `json:"chat" doc:"The latest 50, oldest first. Empty at a private table"`
}

func (r *Routes) mountPublic() {
	gateway.HandleCacheable(r.Gateway, gateway.Route{
		Name: "get-public-table", Path: "/v1/games/{id}/public", Summary: "A table as a stranger sees it, for a CDN to keep",
	}, func(ctx context.Context, game string) (shown Public, err error) {
		shown.Chat = []protocol.Message{}
		shown.View, err = frames.View(ctx, r.Gateway.Bus, game)
		if err == nil && shown.View.OpenChat() {
			shown.Chat, err = r.chat.LatestForStrangers(ctx, game)
		}
		return shown, err
	})
}
