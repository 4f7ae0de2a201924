package api

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"strconv"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/season"
	"hellapagos/internal/tournament/standings"
)

const (
	seasons   = "/v1/seasons"
	oneSeason = seasons + "/{id}"
)

type seasonCreation struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"A retry with the same key gives the same season"`
	Body           protocol.NewSeason
}

type seasonInput struct {
	ID string `path:"id"`
}

type seasonStandingsInput struct {
	ID string `path:"id"`
	Paging
	Search string `query:"q" maxLength:"200" doc:"Part of a name"`
}

func (a *api) mountSeasons(gw *gateway.Gateway) {
	create := storing(post("create-season", seasons, "Create a season"))
	create.Status = http.StatusCreated
	gateway.Handle(gw, create, a.createSeason)
	gateway.Handle(gw, signedIn(get("list-seasons", seasons, "List your own seasons")),
		func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[protocol.SeasonList], error) {
			// Any partition can answer.
			return gateway.Answer(season.Ask(ctx, a.conn, season.List, season.Question{Season: caller.ID, By: caller.ID}))
		})
	gateway.Handle(gw, get("get-season", oneSeason, "Read a season, with its events"),
		func(ctx context.Context, caller gateway.Caller, in *seasonInput) (*gateway.Reply[protocol.Season], error) {
			return gateway.Answer(season.Ask(ctx, a.conn, season.Overview, season.Question{Season: in.ID, By: caller.ID}))
		})
	gateway.Handle(gw, gateway.Route{Name: "edit-season", Method: http.MethodPatch, Path: oneSeason, Summary: "Rename a season, or change how many events count", SignedIn: true},
		func(ctx context.Context, caller gateway.Caller, in *change[protocol.SeasonEdit]) (*gateway.Reply[protocol.SeasonSummary], error) {
			return gateway.Answer(season.Ask(ctx, a.conn, season.Edit, season.Question{Season: in.ID, By: caller.ID, Edit: in.Body}))
		})
	gateway.Handle(gw, get("get-season-standings", oneSeason+"/standings", "Read a page of a season's standings"),
		func(ctx context.Context, _ gateway.Caller, in *seasonStandingsInput) (*gateway.Reply[protocol.SeasonStandingsPage], error) {
			answer, err := season.Ask(ctx, a.conn, season.Standings, season.Question{Season: in.ID, Search: in.Search, Limit: in.Limit, After: in.After})
			return gateway.Answer(answer.Page, err)
		})
	gw.HandleRaw(gateway.Raw{
		Route: get("export-season-csv", oneSeason+"/standings.csv", "Export a season's standings as CSV"), Produces: csvType,
		Query: map[string]string{"bom": aboutBOM},
	}, a.exportSeason)
}

func (a *api) createSeason(ctx context.Context, caller gateway.Caller, in *seasonCreation) (*gateway.Reply[protocol.SeasonSummary], error) {
	if err := cmp.Or(a.conn.RequireRoom(), a.creations.Allow(caller.Address)); err != nil {
		return nil, err
	}
	q := season.Question{Season: caller.NewID("season", in.IdempotencyKey), By: caller.ID, Edit: protocol.SeasonEdit{Name: &in.Body.Name, Best: &in.Body.Best}}
	return gateway.Answer(season.Ask(ctx, a.conn, season.Create, q))
}

func (a *api) exportSeason(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
	var lines []protocol.SeasonStanding
	for stamp, more := "", true; more; {
		answer, err := season.Ask(r.Context(), a.conn, season.Standings, season.Question{Season: r.PathValue("id"), Limit: season.MaxLimit, After: len(lines)})
		if err == nil && len(lines) == 0 && answer.Page.Total > exportRows {
			err = a.heavy.Allow(caller.Address)
		}
		if err != nil {
			return err
		}
		if len(lines) > 0 && answer.Stamp != stamp {
			lines = nil // A ruling came between two pages.
			continue
		}
		lines, stamp, more = append(lines, answer.Page.Standings...), answer.Stamp, answer.Page.Next != ""
	}
	var file bytes.Buffer
	sheet := newSheet(&file, wantsBOM(r), []string{"rank", "player", "name", "points", "events", "total"})
	for _, l := range lines {
		_ = sheet.Write([]string{strconv.Itoa(l.Rank), l.Player, standings.Text(l.Name), strconv.Itoa(l.Points), strconv.Itoa(l.Events), strconv.Itoa(l.Total)})
	}
	sheet.Flush()
	attach(w, csvType, "season.csv")
	serve(w, r, file.Bytes())
	return nil
}
