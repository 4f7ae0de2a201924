package broadcast

import (
	"context"
	"net/http"
	"time"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/tournament/rules"
)

const (
	root = "/v1/tournaments/{id}"
	// askTimeout outlasts the first reading of a large tournament's log.
	askTimeout = 30 * time.Second
)

type routes struct {
	gw  *gateway.Gateway
	hub *hub
}

// Mount adds the streams and the casters' routes to a gateway.
func Mount(gw *gateway.Gateway) {
	r := routes{gw, newHub(gw)}
	r.mountStreams()
	r.mountTopics()
	r.mountDocument()
	r.mountChoices()
	r.mountLinks()
}

func ask[Answer any](ctx context.Context, conn *bus.Conn, query rpc.Request[request, Answer], question request) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	return query.AskOwner(ctx, conn, conn.PartitionOf(question.Tournament), question)
}

// hashOf keeps a link's secret off the bus.
func hashOf(secret string) string {
	if secret == "" {
		return ""
	}
	return onetime.Key(secret)
}

// Credentials name a tournament, and may carry a link. Huma reads only exported embedded types.
type Credentials struct {
	ID     string `path:"id"`
	Secret string `header:"Caster-Link" doc:"The secret of a caster's link"`
}

func (c Credentials) of(caller gateway.Caller) request {
	return request{Tournament: c.ID, By: caller.ID, Link: hashOf(c.Secret)}
}

// PinTarget names the channel that a pin is for.
type PinTarget struct {
	Credentials
	Feed string `query:"feed" enum:"live,delayed" doc:"The channel to move. Without it, both."`
}

func (r routes) mountChoices() {
	type choicesInput struct {
		Credentials
		Limit int `query:"limit" minimum:"1" maximum:"50" default:"24"`
		After int `query:"after" minimum:"0"`
	}
	gateway.Handle(r.gw, gateway.Route{
		Name: "get-caster-desk", Method: http.MethodGet, Path: root + "/desk", Summary: "The tables that can be pinned, and for organisers the casters' links",
	}, func(ctx context.Context, caller gateway.Caller, in *choicesInput) (*gateway.Reply[Desk], error) {
		question := in.of(caller)
		question.Limit, question.After = in.Limit, in.After
		return gateway.Answer(ask(ctx, r.gw.Bus, choicesQuery, question))
	})

	pin := func(ctx context.Context, caller gateway.Caller, target PinTarget, place rules.Place) (*struct{}, error) {
		question := target.of(caller)
		question.Place, question.Feed = place, target.Feed
		_, err := ask(ctx, r.gw.Bus, pinQuery, question)
		return nil, err
	}
	type pinInput struct {
		PinTarget
		Body struct {
			Round int `json:"round" minimum:"1"`
			Table int `json:"table" minimum:"1"`
		}
	}
	gateway.Handle(r.gw, gateway.Route{
		Name: "pin-table", Method: http.MethodPut, Path: root + "/pin", Summary: "Have the channel show one table for the rest of its round",
	}, func(ctx context.Context, caller gateway.Caller, in *pinInput) (*struct{}, error) {
		return pin(ctx, caller, in.PinTarget, rules.Place(in.Body))
	})
	gateway.Handle(r.gw, gateway.Route{
		Name: "unpin-table", Method: http.MethodDelete, Path: root + "/pin", Summary: "Have the channel follow the leaders again",
	}, func(ctx context.Context, caller gateway.Caller, in *PinTarget) (*struct{}, error) {
		return pin(ctx, caller, *in, rules.Place{})
	})
}

func (r routes) mountLinks() {
	type issueInput struct {
		ID string `path:"id"`
	}
	gateway.Handle(r.gw, gateway.Route{
		Name: "create-caster-link", Method: http.MethodPost, Path: root + "/caster-links", SignedIn: true, Status: http.StatusCreated, Stores: true,
		Summary: "Make a link to the caster's feed",
	}, func(ctx context.Context, caller gateway.Caller, in *issueInput) (*gateway.Reply[Link], error) {
		return gateway.Answer(ask(ctx, r.gw.Bus, issueQuery, request{Tournament: in.ID, By: caller.ID}))
	})

	type revokeInput struct {
		ID     string `path:"id"`
		Number int    `path:"number"`
	}
	gateway.Handle(r.gw, gateway.Route{
		Name: "revoke-caster-link", Method: http.MethodDelete, Path: root + "/caster-links/{number}", SignedIn: true,
		Summary: "Revoke a link, which ends the feeds that are open with it",
	}, func(ctx context.Context, caller gateway.Caller, in *revokeInput) (*struct{}, error) {
		_, err := ask(ctx, r.gw.Bus, revokeQuery, request{Tournament: in.ID, By: caller.ID, Number: in.Number})
		return nil, err
	})
}
