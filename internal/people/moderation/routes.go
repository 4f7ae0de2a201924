package moderation

import (
	"context"
	"net/http"

	"hellapagos/internal/pipeline/gateway"
)

const (
	reportsPerSecond = 1.0 / 60
	reportBurst      = 20
)

type reportRequest struct {
	Game string `path:"id"`
	Body struct {
		Player string `json:"player" doc:"Who is reported"`
		Reason string `json:"reason,omitempty" doc:"Up to 500 characters"`
	}
}

// Mount adds the route that files a report.
func Mount(gw *gateway.Gateway) {
	reports := gw.NewLimiter(reportsPerSecond, reportBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "report-player", Method: http.MethodPost, Path: "/v1/games/{id}/reports", SignedIn: true,
		Summary: "Report a player to the operator, and to a tournament's organisers",
	}, func(ctx context.Context, caller gateway.Caller, in *reportRequest) (*struct{}, error) {
		if err := reports.Allow(caller.ID); err != nil {
			return nil, err
		}
		_, err := fileQuery.Ask(ctx, gw.Bus, filing{in.Game, caller.ID, in.Body.Player, in.Body.Reason})
		return nil, err
	})
}
