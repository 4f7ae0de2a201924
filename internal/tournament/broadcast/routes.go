package broadcast

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const root = "/v1/tournaments/{id}"

type routes struct {
	gw      *gateway.Gateway
	pollers *pollers
}

// Mount adds the streams and the casters' routes to a gateway.
func Mount(gw *gateway.Gateway) {
	r := routes{gw, &pollers{gw: gw, bySource: map[source]*poller{}}}
	r.mountStreams()
	r.mountChoices()
	r.mountLinks()
}

func ask[Answer any](ctx context.Context, conn *bus.Conn, query bus.Request[request, Answer], question request) (Answer, error) {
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

func (r routes) mountStreams() {
	stream := func(name, path, summary string) gateway.Raw {
		return gateway.Raw{Route: gateway.Route{Name: name, Method: http.MethodGet, Path: path, Summary: summary}, Produces: gateway.EventStream}
	}
	public := stream("stream-tournament", root+"/stream", "A tournament's public channel: the events view, tournament, ping and reconnect")
	public.Schema = Channel{}
	r.gw.HandleRaw(public, func(w http.ResponseWriter, req *http.Request, _ gateway.Caller) error {
		return r.serve(w, req, source{Tournament: req.PathValue("id")}, 0)
	})

	finished := stream("stream-game-feed", "/v1/games/{id}/feed", "The caster's feed of a finished game: a moves event for each phase, then its last view")
	finished.Schema = Moves{}
	r.gw.HandleRaw(finished, func(w http.ResponseWriter, req *http.Request, _ gateway.Caller) error {
		return r.serve(w, req, source{Game: req.PathValue("id")}, 0)
	})

	delayed := stream("stream-tournament-feed", root+"/feed",
		"The delayed channel, with the events moves and revoked too. It needs a link's secret in the header "+LinkHeader)
	delayed.Query = map[string]string{"round": "With table: stay on this table", "table": "With round: stay on this table"}
	r.gw.HandleRaw(delayed, r.serveFeed)
}

func (r routes) serveFeed(w http.ResponseWriter, req *http.Request, _ gateway.Caller) error {
	id, secret := req.PathValue("id"), req.Header.Get(LinkHeader)
	if secret == "" {
		return protocol.Refuse(protocol.Forbidden, "the caster's feed needs a link's secret in the header %s", LinkHeader)
	}
	fixed, err := placeOf(req.URL.Query())
	if err != nil {
		return err
	}
	link, err := ask(req.Context(), r.gw.Bus, admitQuery, request{Tournament: id, Link: hashOf(secret)})
	if err != nil {
		return err
	}
	return r.serve(w, req, source{Tournament: id, Delayed: true, Fixed: fixed}, link)
}

func placeOf(query url.Values) (rules.Place, error) {
	round, badRound := strconv.Atoi(query.Get("round"))
	table, badTable := strconv.Atoi(query.Get("table"))
	if (query.Has("round") || query.Has("table")) && (badRound != nil || badTable != nil || min(round, table) < 1) {
		return rules.Place{}, protocol.Refuse(protocol.Malformed, "round and table go together, and count from 1")
	}
	return rules.Place{Round: round, Table: table}, nil
}

func (r routes) serve(w http.ResponseWriter, req *http.Request, src source, link int) error {
	wake := make(chan struct{}, 1)
	b, leave := r.pollers.join(src, wake)
	defer leave()
	if err := b.await(req.Context(), wake, r.gw.NameEpoch()); err != nil {
		return err
	}
	v := &viewer{link: link}
	return r.gw.ServeEvents(w, req, wake, func(events gateway.Events) error { return v.send(events, b.latest.Load()) })
}

// Credentials name a tournament, and may carry a link. Huma reads only exported embedded types.
type Credentials struct {
	ID     string `path:"id"`
	Secret string `header:"Caster-Link" doc:"The secret of a caster's link"`
}

func (c Credentials) of(caller gateway.Caller) request {
	return request{Tournament: c.ID, By: caller.ID, Link: hashOf(c.Secret)}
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

	pin := func(ctx context.Context, question request, place rules.Place) (*struct{}, error) {
		question.Place = place
		_, err := ask(ctx, r.gw.Bus, pinQuery, question)
		return nil, err
	}
	type pinInput struct {
		Credentials
		Body struct {
			Round int `json:"round" minimum:"1"`
			Table int `json:"table" minimum:"1"`
		}
	}
	gateway.Handle(r.gw, gateway.Route{
		Name: "pin-table", Method: http.MethodPut, Path: root + "/pin", Summary: "Have the channel show one table for the rest of its round",
	}, func(ctx context.Context, caller gateway.Caller, in *pinInput) (*struct{}, error) {
		return pin(ctx, in.of(caller), rules.Place(in.Body))
	})
	gateway.Handle(r.gw, gateway.Route{
		Name: "unpin-table", Method: http.MethodDelete, Path: root + "/pin", Summary: "Have the channel follow the leaders again",
	}, func(ctx context.Context, caller gateway.Caller, in *Credentials) (*struct{}, error) {
		return pin(ctx, in.of(caller), rules.Place{})
	})
}

func (r routes) mountLinks() {
	type issueInput struct {
		ID string `path:"id"`
	}
	gateway.Handle(r.gw, gateway.Route{
		Name: "create-caster-link", Method: http.MethodPost, Path: root + "/caster-links", SignedIn: true, Status: http.StatusCreated,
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
