package history

import (
	"context"
	"net/http"
	"strings"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

var errNoPlayer = protocol.Refuse(protocol.NotFound, "there is no such player")

type playerRequest struct {
	ID string `path:"id"`
}

type leaderboardRequest struct {
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
	After  int    `query:"after" minimum:"0" doc:"A rank, such as the next of the page before"`
	Search string `query:"q" maxLength:"200" doc:"Part of a name"`
}

// Mount adds the routes of a player's page and of the leaderboard.
func Mount(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "get-player", Method: http.MethodGet, Path: "/v1/players/{id}",
		Summary: "A player's name, rating and recent rated games",
	}, func(ctx context.Context, _ gateway.Caller, in *playerRequest) (*gateway.Reply[protocol.PlayerPage], error) {
		return gateway.Answer(PageOf(ctx, gw.Bus, in.ID))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "get-player-stats", Method: http.MethodGet, Path: "/v1/players/{id}/stats",
		Summary: "A player's games and wins, by company and by character, and their rating over time",
	}, func(ctx context.Context, _ gateway.Caller, in *playerRequest) (*gateway.Reply[protocol.PlayerStats], error) {
		return gateway.Answer(statsQuery.Ask(ctx, gw.Bus, in.ID))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "get-leaderboard", Method: http.MethodGet, Path: "/v1/leaderboard",
		Summary: "The rated players, best first",
	}, func(ctx context.Context, _ gateway.Caller, in *leaderboardRequest) (*gateway.Reply[protocol.Leaderboard], error) {
		return gateway.Answer(leaderboardQuery.Ask(ctx, gw.Bus, window{After: in.After, Limit: in.Limit, Search: strings.TrimSpace(in.Search)}))
	})
}
