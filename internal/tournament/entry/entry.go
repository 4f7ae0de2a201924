// Package entry lets players into a tournament, by a join or a personal link. It checks what the rules
// cannot know, such as a password, and removes what an entrant stored once they are erased.
package entry

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/codes"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

// Claim answers with the version that it was stored at. Put it with service.Ask.
var Claim = rpc.Write[service.Request[Code], int]{Name: "tournament-claim"}

// Code is a personal link's code, or a recovery code.
type Code struct {
	Code    string `json:"code"`
	Entropy string `json:"entropy,omitempty" doc:"claim: up to 64 characters that are mixed into your deals"`
	Answer  string `json:"answer,omitempty" doc:"claim: the answer to the tournament's question"`
}

// Service admits to the tournaments of one partition.
type Service struct {
	*service.Service
	signIns *signin.Store
	tags    tags
}

// New makes a service.
func New(tournaments *service.Service, signIns *signin.Store) *Service {
	return &Service{tournaments, signIns, newTags(tournaments.Bus)}
}

// Endpoints are the requests that the service answers for its partition.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{Claim.By(s.claim), eraseQuery.By(s.erase)}
}

// Join checks a newcomer against the conditions, and sends the command.
func (s *Service) Join(ctx context.Context, t *service.Tournament, r service.Request[protocol.TournamentCommand]) (int, error) {
	var conditions protocol.Conditions
	t.View(func(state *rules.State) {
		// Someone who comes back has met them already, and an invitation meets them as a personal link does.
		if state.IsNewcomer(r.By) && !state.Ended() {
			conditions = state.Plan.Conditions
		}
	})
	if err := checkPassword(ctx, t, conditions, r.Body.Password); err != nil {
		return 0, err
	}
	if err := s.checkAccount(ctx, conditions, r.By); err != nil {
		return 0, err
	}
	return s.enter(ctx, t, service.OrderOf(r.Body), r.By, r.Address, r.Body.Answer)
}

func (s *Service) claim(ctx context.Context, r service.Request[Code]) (int, error) {
	t, err := s.OpenFold(ctx, r.Tournament)
	if err != nil {
		return 0, err
	}
	order := rules.NewOrder(protocol.DoClaim)
	number, _, _ := strings.Cut(strings.TrimSpace(r.Body.Code), "-")
	order.Entrant, _ = strconv.Atoi(number)
	order.ID, order.Entropy = rpc.RequestID(ctx), r.Body.Entropy
	var found, handover bool
	t.View(func(state *rules.State) {
		if e := state.Entrant(order.Entrant); e != nil {
			order.Generation, found = codes.GenerationOf(r.Body.Code, e.Link, func(generation int) string { return t.Key.Link(order.Entrant, generation) })
			handover = e.Former != nil
		}
	})
	if !found {
		return 0, protocol.Because("link_wrong").Refuse(protocol.Forbidden, "this is no personal link of this tournament; check that it was copied whole")
	}
	version, err := s.enter(ctx, t, order, r.By, r.Address, r.Body.Answer)
	if err == nil && handover {
		t.Settle(ctx)
	}
	t.Relabel(order.Entrant)
	return version, err
}

// enter sends a join or a claim, with the answer and the tags staged. It stores nothing of someone whom the rules refuse.
func (s *Service) enter(ctx context.Context, t *service.Tournament, order rules.Order, player, address, rawAnswer string) (int, error) {
	answer, err := texts.Tidy("answer", rawAnswer, texts.MaxAnswer)
	if err := cmp.Or(err, t.Check(player, order)); err != nil {
		return 0, err
	}
	var asks, newcomer, byProvider, byNetwork bool
	t.View(func(state *rules.State) {
		asks, newcomer = state.Plan.Question != "", state.IsNewcomer(player)
		byProvider = state.Plan.Conditions.Provider && newcomer && order.Type == protocol.DoJoin
		newcomer = newcomer || state.Entrant(state.NumberOf(player)).Invited
		byNetwork = state.RaisesFlags() && address != "" && (newcomer || order.Type == protocol.DoClaim)
	})
	stage := vault.NewStage()
	switch {
	case asks && newcomer && answer == "":
		err = protocol.RefuseEntry("answer", "this tournament has a question; send your answer to it as answer")
	case asks && answer != "":
		order.TextKey, err = stage.ID, s.Texts.StageAnswer(ctx, stage, t.ID, player, answer)
	}
	if err == nil && byProvider {
		order.Providers, err = s.providerTags(ctx, t, stage, player)
	}
	if err == nil && byNetwork {
		order.Network, err = s.tags.of(ctx, t, stage, "network/"+address)
	}
	if err == nil && (byProvider || byNetwork) {
		err = t.Check(player, order)
	}
	if err != nil {
		return 0, err
	}
	return t.SendStaged(ctx, player, order, stage)
}
