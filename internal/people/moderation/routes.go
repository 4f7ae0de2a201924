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

// Mount adds the routes that file a report, and the moderators' own.
func Mount(gw *gateway.Gateway) {
	reports := gw.NewLimiter(reportsPerSecond, reportBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "report-player", Method: http.MethodPost, Path: "/v1/games/{id}/reports", SignedIn: true, Stores: true,
		Summary: "Report a player to the operator, and to a tournament's organisers",
	}, func(ctx context.Context, caller gateway.Caller, in *reportRequest) (*struct{}, error) {
		if err := reports.Allow(caller.ID); err != nil {
			return nil, err
		}
		_, err := fileQuery.Ask(ctx, gw.Bus, filing{Game: in.Game, By: caller.ID, About: in.Body.Player, Reason: in.Body.Reason})
		return nil, err
	})
	fromPage := func(ofTournament bool) func(context.Context, gateway.Caller, *pageReport) (*struct{}, error) {
		return func(ctx context.Context, caller gateway.Caller, in *pageReport) (*struct{}, error) {
			if err := reports.Allow(caller.ID); err != nil {
				return nil, err
			}
			_, err := fileFromPageQuery.Ask(ctx, gw.Bus, filing{By: caller.ID, About: in.ID, Reason: in.Body.Reason, OfTournament: ofTournament})
			return nil, err
		}
	}
	gateway.Handle(gw, gateway.Route{
		Name: "report-player-page", Method: http.MethodPost, Path: "/v1/players/{id}/reports", SignedIn: true, Stores: true,
		Summary: "Report a player to the site's moderators",
	}, fromPage(false))
	gateway.Handle(gw, gateway.Route{
		Name: "report-tournament", Method: http.MethodPost, Path: "/v1/tournaments/{id}/reports", SignedIn: true, Stores: true,
		Summary: "Report a tournament to the site's moderators",
	}, fromPage(true))
	mountModerators(gw)
}

type pageReport struct {
	ID   string `path:"id"`
	Body struct {
		Reason string `json:"reason" doc:"Up to 500 characters"`
	}
}

type pageRequest struct {
	After uint64 `query:"after" doc:"The next of the page before"`
}

type queueRequest struct {
	After uint64 `query:"after" doc:"The next of the page before"`
	Open  bool   `query:"open" doc:"Only the reports that are not closed"`
}

type subjectRequest struct {
	Player     string `query:"player"`
	Tournament string `query:"tournament"`
	Season     string `query:"season"`
}

func mountModerators(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "list-reports", Method: http.MethodGet, Path: "/v1/moderation/reports", SignedIn: true,
		Summary: "For moderators: every report, with its context",
	}, func(ctx context.Context, caller gateway.Caller, in *queueRequest) (*gateway.Reply[CasesPage], error) {
		return gateway.Answer(casesQuery.Ask(ctx, gw.Bus, request{By: caller.ID, After: in.After, Open: in.Open}))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "get-moderation-subject", Method: http.MethodGet, Path: "/v1/moderation/subject", SignedIn: true,
		Summary: "For moderators: what holds now for a player, a tournament or a season",
	}, func(ctx context.Context, caller gateway.Caller, in *subjectRequest) (*gateway.Reply[SubjectState], error) {
		return gateway.Answer(subjectQuery.Ask(ctx, gw.Bus, request{By: caller.ID, Action: Action{Player: in.Player, Tournament: in.Tournament, Season: in.Season}}))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "get-moderation-log", Method: http.MethodGet, Path: "/v1/moderation/log", SignedIn: true,
		Summary: "For moderators: what moderators and the operator did, and why",
	}, func(ctx context.Context, caller gateway.Caller, in *pageRequest) (*gateway.Reply[LogPage], error) {
		return gateway.Answer(logQuery.Ask(ctx, gw.Bus, request{By: caller.ID, After: in.After}))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "moderate", Method: http.MethodPost, Path: "/v1/moderation/actions", SignedIn: true,
		Summary: "For moderators: act on a player, a tournament, a season or a report",
	}, func(ctx context.Context, caller gateway.Caller, in *struct{ Body Action }) (*struct{}, error) {
		_, err := actQuery.Ask(ctx, gw.Bus, request{By: caller.ID, Action: in.Body})
		return nil, err
	})
}
