// Package qualifiers joins a final's log to those of its qualifiers. The final tells each qualifier that it feeds
// it, and a qualifier that has ended tells the final its ranking, again after each ruling. The final's rules give the places.
package qualifiers

import (
	"context"
	"errors"
	"slices"

	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

var informQuery = rpc.Write[service.Request[rules.Order], struct{}]{Name: "tournament-qualify"}

// Service acts for one partition.
type Service struct{ *service.Service }

// Endpoints are the requests that the service answers for its partition.
func (s Service) Endpoints() rpc.Service {
	return rpc.Service{informQuery.By(s.inform), describeQuery.By(s.describe), Championship.By(s.championship)}
}

// Handlers keep finals and qualifiers informed of each other.
func (s Service) Handlers() []reactor.Handler {
	hasQualifiers := func(created *rules.Created) bool { return len(created.Plan.Qualifiers) > 0 }
	changesStandings := func(line *rules.Audited) bool {
		return slices.Contains([]protocol.TournamentAction{protocol.DoDisqualify, protocol.DoReinstate, protocol.DoVoid, protocol.DoCorrect}, line.Action)
	}
	return []reactor.Handler{
		reactor.When("link-qualifiers", hasQualifiers, func(ctx context.Context, cause reactor.Cause[*rules.Created]) error {
			return s.link(ctx, cause.ID, nil)
		}),
		reactor.On("link-qualifiers", func(ctx context.Context, cause reactor.Cause[*rules.QualifiersSet]) error {
			return s.link(ctx, cause.ID, cause.Event.Former)
		}),
		reactor.On("rank-qualifier", rankAfter[*rules.Feed](s)),
		reactor.When("rank-qualifier", (*rules.StatusChanged).Ends, rankAfter[*rules.StatusChanged](s)),
		reactor.When("rank-qualifier", changesStandings, rankAfter[*rules.Audited](s)),
	}
}

// link tells a final's qualifiers, and its former ones, how many places they give now.
func (s Service) link(ctx context.Context, final string, former []string) error {
	t, err := s.OpenFold(ctx, final)
	if err != nil {
		return protocol.UnlessRefused(err)
	}
	feeds := map[string]*rules.Feed{}
	t.View(func(state *rules.State) {
		for _, id := range former {
			feeds[id] = &rules.Feed{Final: final, AsOf: state.Events}
		}
		for _, qualifier := range state.Plan.Qualifiers {
			feeds[qualifier.Tournament] = &rules.Feed{Final: final, Top: qualifier.Top, AsOf: state.Events}
		}
	})
	for id, feed := range feeds {
		order := rules.NewOrder(rules.SetFeed)
		order.Feed = feed
		err = errors.Join(err, s.tell(ctx, id, order))
	}
	return err
}

func rankAfter[Event any](s Service) func(context.Context, reactor.Cause[Event]) error {
	return func(ctx context.Context, cause reactor.Cause[Event]) error { return s.rank(ctx, cause.ID) }
}

// rank sends a qualifier's ranking to its finals, if it has ended.
func (s Service) rank(ctx context.Context, qualifier string) error {
	t, err := s.OpenFold(ctx, qualifier)
	if err != nil {
		return protocol.UnlessRefused(err)
	}
	var finals []protocol.Qualifier
	var lines []rules.Line
	var asOf int
	t.View(func(state *rules.State) {
		if state.Ended() && len(state.Finals()) > 0 {
			finals, lines, asOf = state.Finals(), state.Count(), state.Events
		}
	})
	if len(finals) == 0 {
		return nil
	}
	rules.Rank(lines, 0)
	// If a ruling has come since the count, its own task sends a newer ranking.
	ranking := rules.Ranking{Qualifier: qualifier, AsOf: asOf}
	t.View(func(state *rules.State) { ranking.Players = state.MayQualify(lines) })
	profiles, err := s.Players.Profiles(ctx, ranking.Players)
	if err != nil {
		return err
	}
	ranking.Players = slices.DeleteFunc(ranking.Players, func(player string) bool { return profiles[player].Name == "" || profiles[player].Banned })
	order := rules.NewOrder(rules.Qualify)
	order.Ranking = &ranking
	for _, final := range finals {
		err = errors.Join(err, s.tell(ctx, final.Tournament, order))
	}
	return err
}

func (s Service) tell(ctx context.Context, tournament string, order rules.Order) error {
	_, err := service.Ask(ctx, s.Bus, informQuery, service.Request[rules.Order]{Tournament: tournament, Body: order})
	return protocol.UnlessRefused(err)
}

func (s Service) inform(ctx context.Context, r service.Request[rules.Order]) (done struct{}, _ error) {
	if r.Body.Type != rules.SetFeed && r.Body.Type != rules.Qualify {
		return done, protocol.Refuse(protocol.Malformed, "this is no news of a final or a qualifier")
	}
	t, err := s.OpenFold(ctx, r.Tournament)
	if err == nil && t.WouldChange(r.Body) {
		_, err = t.Send(ctx, "", r.Body)
	}
	return done, err
}
