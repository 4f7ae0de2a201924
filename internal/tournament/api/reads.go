package api

import (
	"context"
	"net/http"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/listing"
	"hellapagos/internal/tournament/qualifiers"
	"hellapagos/internal/tournament/service"
)

const maxLimit = 500

// Target names a tournament. It and Paging are exported because huma reads only such embedded fields.
type Target struct {
	ID         string `path:"id"`
	MinVersion int    `query:"min_version" doc:"The answer is at least as new as this version"`
}

func (t Target) question() service.Question {
	return service.Question{Tournament: t.ID, MinVersion: t.MinVersion}
}

// Paging picks a page of a list.
type Paging struct {
	Limit int `query:"limit" minimum:"1" doc:"By default 50; a page holds at most 500"`
	After int `query:"after" minimum:"0" doc:"The next of the page before"`
}

func (p Paging) of(q service.Question) service.Question {
	q.Limit, q.After = min(p.Limit, maxLimit), p.After
	return q
}

type pageInput struct {
	Target
	Paging
}

func (in pageInput) question() service.Question { return in.of(in.Target.question()) }

type tablesInput struct {
	Target
	Paging
	Round   int  `query:"round"`
	Table   int  `query:"table" doc:"With round: only this table"`
	Entrant int  `query:"entrant"`
	Open    bool `query:"open" doc:"Only the tables that hold up the round"`
}

func (in tablesInput) question() service.Question {
	q := in.of(in.Target.question())
	q.Round, q.Table, q.Entrant, q.Open = in.Round, in.Table, in.Entrant, in.Open
	return q
}

type entrantsInput struct {
	Target
	Paging
	Search string `query:"q" maxLength:"200" doc:"Part of a name or team, #number, or a ref"`
	Status string `query:"status" enum:"invited,pending,registered,active,withdrawn,no_show,eliminated,removed,disqualified,rejected,resting,replaced"`
}

func (in entrantsInput) question() service.Question {
	q := in.of(in.Target.question())
	q.Search, q.Status = in.Search, protocol.EntrantStatus(in.Status)
	return q
}

type reportsInput struct {
	Target
	Limit int    `query:"limit" minimum:"1" doc:"By default 50; a page holds at most 200"`
	After string `query:"after" maxLength:"200"`
}

func (in reportsInput) question() service.Question {
	return service.Question{Tournament: in.ID, Limit: in.Limit, Cursor: in.After}
}

type reviewInput struct {
	Target
	Round int `path:"round"`
	Table int `path:"table"`
}

func get(name, path, summary string) gateway.Route {
	return gateway.Route{Name: name, Method: http.MethodGet, Path: path, Summary: summary}
}

func signedIn(route gateway.Route) gateway.Route {
	route.SignedIn = true
	return route
}

func (a *api) mountReads(gw *gateway.Gateway) {
	gateway.Handle(gw, get("list-tournaments", root, "List the public tournaments, or your own"), a.list)
	gateway.Handle(gw, signedIn(get("get-recovery-code", one+"/recovery-code", "Read the owner's recovery code")), a.recoveryCode)
	relay[Target](gw, service.Overview, get("get-tournament", one, "Read a tournament"))
	relay[Target](gw, qualifiers.Championship, get("get-championship", one+"/championship", "Read a final with its qualifiers, and who has qualified"))
	relay[tablesInput](gw, service.Tables, get("list-tournament-tables", one+"/tables", "List a tournament's tables"))
	relay[entrantsInput](gw, service.Entrants, signedIn(get("list-entrants", one+"/entrants", "List the entrants, with their personal links")))
	relay[pageInput](gw, service.Audit, signedIn(get("get-audit-log", one+"/audit", "Read what the organisers did, and why")))
	relay[reportsInput](gw, service.Reports, signedIn(get("list-tournament-reports", one+"/reports", "Read the players' reports")))
	relay[pageInput](gw, service.Flags, signedIn(get("list-flags", one+"/flags", "List the entrants who may be acting together, with the evidence")))
	gateway.Handle(gw, signedIn(get("review-table", one+"/tables/{round}/{table}/review", "Read a finished game with its secret moves, chat and reports")), a.review)
}

// relay adds a route that answers with what the service says to its question.
func relay[In interface{ question() service.Question }, Answer any](gw *gateway.Gateway, query rpc.Request[service.Question, Answer], route gateway.Route) {
	gateway.Handle(gw, route, func(ctx context.Context, caller gateway.Caller, in *In) (*gateway.Reply[Answer], error) {
		question := (*in).question()
		question.By = caller.ID
		return gateway.Answer(service.Ask(ctx, gw.Bus, query, question))
	})
}

// review gathers the chat page by page, since all of it may not fit a message on the bus.
func (a *api) review(ctx context.Context, caller gateway.Caller, in *reviewInput) (*gateway.Reply[protocol.TableReview], error) {
	question := service.Question{Tournament: in.ID, By: caller.ID, Round: in.Round, Table: in.Table}
	part, err := service.Ask(ctx, a.conn, service.Review, question)
	review := part.TableReview
	for err == nil && part.ChatNext != 0 {
		question.After = part.ChatNext
		part, err = service.Ask(ctx, a.conn, service.Review, question)
		review.Chat = append(review.Chat, part.Chat...)
	}
	return gateway.Answer(review, err)
}

type listInput struct {
	Paging
	Mine     bool `query:"mine" doc:"Those that the caller runs or has entered"`
	Upcoming bool `query:"upcoming" doc:"Only those that are running or yet to start. The public ones may be a second old"`
}

func (a *api) list(ctx context.Context, caller gateway.Caller, in *listInput) (*gateway.Reply[protocol.TournamentList], error) {
	question := listing.Question{Limit: min(in.Limit, maxLimit), After: in.After, Upcoming: in.Upcoming}
	if in.Upcoming && !in.Mine {
		// Every visit to the home page asks this.
		return gateway.Answer(a.upcoming.Get(ctx, in.Paging, func(ctx context.Context, _ Paging) (protocol.TournamentList, error) {
			return listing.Page(context.WithoutCancel(ctx), a.conn, question)
		}))
	}
	if in.Mine {
		question.By = caller.ID
		if caller.ID == "" {
			return nil, protocol.Refuse(protocol.Unauthenticated, "mine=true needs a token")
		}
	}
	return gateway.Answer(listing.Page(ctx, a.conn, question))
}

// Recovery holds the code that makes whoever presents it the owner.
type Recovery struct {
	Code string `json:"recovery_code"`
}

func (a *api) recoveryCode(ctx context.Context, caller gateway.Caller, in *Target) (*gateway.Reply[Recovery], error) {
	code, err := service.Ask(ctx, a.conn, service.RecoveryCode, service.Question{Tournament: in.ID, By: caller.ID})
	return gateway.Answer(Recovery{code}, err)
}
