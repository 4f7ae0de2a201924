// Package sanctions carries what the site's moderators decide into the logs of the tournaments that it concerns.
package sanctions

import (
	"context"
	"slices"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/season"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

var (
	informQuery   = rpc.Write[service.Request[rules.Moderated], struct{}]{Name: "tournament-moderate"}
	describeQuery = rpc.Read[service.Question, moderation.Event]{Name: "tournament-describe"}
)

// Service acts for one partition.
type Service struct{ *service.Service }

// Endpoints are the requests that the service answers for its partition.
func (s Service) Endpoints() rpc.Service {
	return rpc.Service{informQuery.By(s.inform), describeQuery.By(s.describe)}
}

// Handlers follow the moderation logs.
func (s Service) Handlers() []reactor.Handler {
	onTournament := func(line *sanction.Acted) bool { return line.On == sanction.Tournament && line.Report == "" }
	bansOrLifts := func(line *sanction.Acted) bool { return line.Action == sanction.Ban || line.Action == sanction.Unban }
	// A task for each of a crowd's joins would cost more than the joins. A ban that comes later finds the entry by itself.
	doubtfulJoin := func(e *rules.Joined) bool { return !s.Players.CachedInGoodStanding(e.Player) }
	doubtfulClaim := func(e *rules.LinkClaimed) bool { return !s.Players.CachedInGoodStanding(e.Player) }
	return []reactor.Handler{
		reactor.When("moderate-tournament", onTournament, s.passOnAction),
		reactor.When("ban-in-tournaments", bansOrLifts, func(ctx context.Context, c reactor.Cause[*sanction.Acted]) error { return s.passOnBan(ctx, c.ID) }),
		reactor.On("ban-in-tournaments", func(ctx context.Context, c reactor.Cause[*sanction.BanEnded]) error { return s.passOnBan(ctx, c.ID) }),
		account.OnErasure("organisers", s.passOnBan),
		reactor.On("check-invited", func(ctx context.Context, c reactor.Cause[*rules.Invited]) error {
			return s.checkEntered(ctx, c.ID, c.Event.Players...)
		}),
		reactor.When("check-joined", doubtfulJoin, func(ctx context.Context, c reactor.Cause[*rules.Joined]) error {
			return s.checkEntered(ctx, c.ID, c.Event.Player)
		}).Unawaited(),
		reactor.When("check-joined", doubtfulClaim, func(ctx context.Context, c reactor.Cause[*rules.LinkClaimed]) error {
			return s.checkEntered(ctx, c.ID, c.Event.Player)
		}).Unawaited(),
		// Gateways drop what they have cached when they hear of any player.
		reactor.On("announce-tournament", func(_ context.Context, c reactor.Cause[*rules.TakenDown]) error { return s.Players.Announce(c.ID) }),
		reactor.On("announce-tournament", func(_ context.Context, c reactor.Cause[*rules.PutBack]) error { return s.Players.Announce(c.ID) }),
	}
}

func (s Service) passOnAction(ctx context.Context, cause reactor.Cause[*sanction.Acted]) error {
	log, err := sanction.Read(ctx, s.Bus, cause.ID)
	if err != nil {
		return err
	}
	news := rules.Moderated{AsOf: log.Events, Unlisted: log.Unlisted, TakenDown: log.TakenDown, Official: log.Official}
	// A mark that came down the series is in the tournament's own log alone.
	if !slices.ContainsFunc(log.Lines, func(line sanction.Acted) bool {
		return line.Action == sanction.Feature || line.Action == sanction.Unfeature
	}) {
		t, err := s.OpenFold(ctx, cause.ID)
		if err != nil {
			return protocol.UnlessRefused(err)
		}
		t.View(func(state *rules.State) { news.Official = state.IsOfficial() })
	}
	return s.tell(ctx, cause.ID, news)
}

func (s Service) passOnBan(ctx context.Context, player string) error {
	news, err := s.newsOf(ctx, player)
	if err != nil {
		return err
	}
	return service.ForEachOf(ctx, s.Bus, player, func(id string) error { return s.tell(ctx, id, news) })
}

func (s Service) newsOf(ctx context.Context, player string) (rules.Moderated, error) {
	log, err := sanction.Read(ctx, s.Bus, player)
	return rules.Moderated{Player: player, AsOf: log.Events, Banned: log.IsBanned(), Erased: log.Erased}, err
}

// checkEntered is for a player whose ban or erasure the tournament has not heard of, as it came before
// a place passed down to them, or while their join was on its way.
func (s Service) checkEntered(ctx context.Context, tournament string, players ...string) error {
	for _, player := range players {
		news, err := s.newsOf(ctx, player)
		if err == nil && (news.Banned || news.Erased) {
			err = s.tell(ctx, tournament, news)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Service) tell(ctx context.Context, tournament string, news rules.Moderated) error {
	_, err := service.Ask(ctx, s.Bus, informQuery, service.Request[rules.Moderated]{Tournament: tournament, Body: news})
	return protocol.UnlessRefused(err)
}

func (s Service) inform(ctx context.Context, r service.Request[rules.Moderated]) (done struct{}, _ error) {
	t, err := s.OpenFold(ctx, r.Tournament)
	if err != nil {
		return done, err
	}
	order := rules.NewOrder(rules.Moderate)
	order.Moderated = &r.Body
	// Most of a player's tournaments are over, and the coordinator would read each of those again.
	if !t.WouldChange(order) {
		return done, nil
	}
	if _, err = t.Send(ctx, "", order); err == nil {
		t.Settle(ctx)
	}
	return done, err
}

// Describe is for moderation.Service. A moderator reads the name of a tournament that is taken down too.
func Describe(stores service.Stores) func(context.Context, sanction.Subject, string) (moderation.Event, error) {
	return func(ctx context.Context, on sanction.Subject, id string) (event moderation.Event, err error) {
		if on == sanction.Season {
			var found season.Stored
			found, err = stores.Seasons.Get(ctx, id)
			event = moderation.Event{Name: found.Name, Owner: protocol.Person{Player: found.Owner}}
		} else {
			event, err = service.Ask(ctx, stores.Bus, describeQuery, service.Question{Tournament: id})
		}
		if err != nil {
			return event, err
		}
		profiles, err := stores.Players.Profiles(ctx, []string{event.Owner.Player})
		event.Owner.Name = profiles[event.Owner.Player].Name
		return event, err
	}
}

func (s Service) describe(ctx context.Context, q service.Question) (event moderation.Event, _ error) {
	t, err := s.OpenFold(ctx, q.Tournament)
	if err != nil {
		return event, err
	}
	var name texts.Ref
	t.View(func(state *rules.State) {
		name, event.Owner.Player, event.Official = texts.OfLine(t.ID, state.Audit[state.Named-1]), state.Owner, state.IsOfficial()
		event.Public = state.Plan.Public
	})
	event.Name, err = s.Texts.Load(ctx, name)
	return event, err
}
