package broadcast

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// mountTopics adds channel/ID, and feed/ID/SECRET, which may go on with /ROUND/TABLE.
func (r routes) mountTopics() {
	r.gw.AddTopic("channel", r.openChannel)
	r.gw.AddTopic("feed", func(ctx context.Context, _ gateway.Caller, key string, notify func()) (connections.Feed, error) {
		id, rest, _ := strings.Cut(key, "/")
		secret, place, isFixed := strings.Cut(rest, "/")
		round, table, _ := strings.Cut(place, "/")
		fixed, err := placeOf(round, table, isFixed)
		if err != nil {
			return nil, err
		}
		return r.openFeed(ctx, id, secret, fixed, notify)
	})
}

func (r routes) mountStreams() {
	stream := func(name, path, summary string) gateway.Raw {
		return gateway.Raw{Route: gateway.Route{Name: name, Method: http.MethodGet, Path: path, Summary: summary}, Produces: connections.EventStream}
	}
	public := stream("stream-tournament", root+"/stream", "A tournament's public channel: the events view, tournament, ping and reconnect")
	public.Schema = Channel{}
	r.gw.HandleRaw(public, func(w http.ResponseWriter, req *http.Request, _ gateway.Caller) error {
		return r.gw.ServeFeed(w, req, r.openChannel, req.PathValue("id"))
	})

	finished := stream("stream-game-feed", "/v1/games/{id}/feed", "The caster's feed of a finished game: a moves event for each phase, then its last view")
	finished.Schema = Moves{}
	r.gw.HandleRaw(finished, func(w http.ResponseWriter, req *http.Request, _ gateway.Caller) error {
		return r.gw.ServeFeed(w, req, r.openFinishedGame, req.PathValue("id"))
	})

	delayed := stream("stream-tournament-feed", root+"/feed",
		"The delayed channel, with the events moves, talk and revoked too. It needs a link's secret in the header "+LinkHeader)
	delayed.Schema = Talk{}
	delayed.Query = map[string]string{"round": "With table: stay on this table", "table": "With round: stay on this table"}
	r.gw.HandleRaw(delayed, r.serveFeed)
}

func (r routes) serveFeed(w http.ResponseWriter, req *http.Request, _ gateway.Caller) error {
	secret, query := req.Header.Get(LinkHeader), req.URL.Query()
	if secret == "" {
		return protocol.Refuse(protocol.Forbidden, "the caster's feed needs a link's secret in the header %s", LinkHeader)
	}
	fixed, err := placeOf(query.Get("round"), query.Get("table"), query.Has("round") || query.Has("table"))
	if err != nil {
		return err
	}
	return r.gw.ServeFeed(w, req, func(ctx context.Context, _ gateway.Caller, id string, notify func()) (connections.Feed, error) {
		return r.openFeed(ctx, id, secret, fixed, notify)
	}, req.PathValue("id"))
}

func (r routes) openChannel(ctx context.Context, _ gateway.Caller, id string, notify func()) (connections.Feed, error) {
	return r.open(ctx, source{Tournament: id}, 0, notify)
}

func (r routes) openFinishedGame(ctx context.Context, _ gateway.Caller, id string, notify func()) (connections.Feed, error) {
	return r.open(ctx, source{Game: id}, 0, notify)
}

func (r routes) openFeed(ctx context.Context, id, secret string, fixed rules.Place, notify func()) (connections.Feed, error) {
	link, err := ask(ctx, r.gw.Bus, admitQuery, request{Tournament: id, Link: hashOf(secret)})
	if err != nil {
		return nil, err
	}
	return r.open(ctx, source{Tournament: id, Delayed: true, Fixed: fixed}, link, notify)
}

func placeOf(roundText, tableText string, given bool) (rules.Place, error) {
	round, badRound := strconv.Atoi(roundText)
	table, badTable := strconv.Atoi(tableText)
	if given && (badRound != nil || badTable != nil || min(round, table) < 1) {
		return noTable, protocol.Refuse(protocol.Malformed, "round and table go together, and count from 1")
	}
	return rules.Place{Round: round, Table: table}, nil
}
