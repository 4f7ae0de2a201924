// Package commands takes what people send to a tournament. A request checks what the rules cannot know,
// stages its words in the vault, and sends one command. The handlers do what follows.
package commands

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/codes"
	"hellapagos/internal/tournament/entry"
	"hellapagos/internal/tournament/qualifiers"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

const maxCommandID = 128

// Create makes a tournament. Command and Recover answer with the version that they were stored at. Put each with service.Ask.
var (
	Create  = rpc.Write[service.Request[protocol.NewTournament], protocol.TournamentCreated]{Name: "tournament-create"}
	Command = rpc.Write[service.Request[protocol.TournamentCommand], int]{Name: "tournament-command"}
	Recover = rpc.Write[service.Request[entry.Code], int]{Name: "tournament-recover"}
)

// Service takes the commands for the tournaments of one partition.
type Service struct {
	*service.Service
	entry *entry.Service
}

// New makes a service.
func New(tournaments *service.Service, entries *entry.Service) *Service {
	return &Service{tournaments, entries}
}

// Endpoints are the requests that the service answers for its partition.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{Create.By(s.create), Command.By(s.command), Recover.By(s.recoverOwnership)}
}

func (s *Service) command(ctx context.Context, r service.Request[protocol.TournamentCommand]) (int, error) {
	r.Body.ID = cmp.Or(r.Body.ID, rpc.RequestID(ctx))
	if len(r.Body.ID) > maxCommandID {
		return 0, protocol.Refuse(protocol.Malformed, "id holds at most %d bytes", maxCommandID)
	}
	declared, err := rules.CommandOf(r.Body)
	if err != nil {
		return 0, err
	}
	t, err := s.OpenFold(ctx, r.Tournament)
	if err != nil {
		return 0, err
	}
	// A retry is not judged again, and stores nothing again: the clock has moved on, and its words may be erased.
	if version, accepted := t.Accepted(r.By, r.Body.ID); accepted {
		return version, nil
	}
	switch {
	case r.Body.Type == protocol.DoJoin:
		return s.entry.Join(ctx, t, r)
	case declared.By == rules.Player:
		return t.Send(ctx, r.By, service.OrderOf(r.Body))
	}
	return s.organise(ctx, t, r)
}

func (s *Service) organise(ctx context.Context, t *service.Tournament, r service.Request[protocol.TournamentCommand]) (int, error) {
	order, raw, stage := service.OrderOf(r.Body), r.Body.Reason, vault.NewStage()
	if rules.TextField(order.Type) == "text" {
		raw = r.Body.Text
	}
	text, err := texts.Clean(order.Type, raw)
	if text != "" {
		order.TextKey = stage.ID
	}
	if err := cmp.Or(err, checkStart(order.StartsAt), t.Check(r.By, order)); err != nil {
		return 0, err
	}
	err = s.checkOutside(ctx, r)
	if err == nil && text != "" {
		err = s.Texts.Stage(ctx, stage, texts.OfLine(t.ID, rules.Audited{By: r.By, Action: order.Type, Text: order.TextKey}), text)
	}
	if err != nil {
		return 0, err
	}
	version, err := t.SendStaged(ctx, r.By, order, stage)
	if err == nil {
		t.Settle(ctx)
	}
	return version, err
}

// checkOutside checks what a command names outside the tournament.
func (s *Service) checkOutside(ctx context.Context, r service.Request[protocol.TournamentCommand]) error {
	switch r.Body.Type {
	case protocol.DoSetSeason:
		return s.Seasons.Admit(ctx, r.Body.Season, r.By, r.Tournament)
	case protocol.DoSetQualifiers:
		return qualifiers.Check(ctx, s.Bus, r.Tournament, r.By, r.Body.Qualifiers)
	case protocol.DoInvite:
		return s.checkInvited(ctx, r.Body.Players)
	case protocol.DoAddOrganiser:
		found, err := s.Players.Account(ctx, r.Body.Player)
		if found.IsBanned() {
			return protocol.Because("player_banned").Refuse(protocol.Conflict, "that player is banned from the site")
		}
		if err != nil || found.ID == "" {
			return cmp.Or(err, protocol.Refuse(protocol.NotFound,
				"no player has that ID, and a name won't do, since names are shared; ask them to open /t/%s/console, which shows the link with their ID", r.Tournament))
		}
	}
	return nil
}

func (s *Service) checkInvited(ctx context.Context, players []string) error {
	profiles, err := s.Players.Profiles(ctx, slices.DeleteFunc(slices.Clone(players), func(player string) bool { return !ids.Valid(player) }))
	if err != nil {
		return err
	}
	for _, player := range players {
		switch {
		case profiles[player].Name == "":
			return protocol.Because("no_such_player", "player", player).Refuse(protocol.NotFound, "no player has the ID %q; it ends the address of their page, /p/ID", player)
		case profiles[player].Banned:
			return protocol.Because("player_banned").Refuse(protocol.Conflict, "player %s is banned from the site", player)
		}
	}
	return nil
}

func (s *Service) recoverOwnership(ctx context.Context, r service.Request[entry.Code]) (int, error) {
	t, err := s.OpenFold(ctx, r.Tournament)
	if err != nil {
		return 0, err
	}
	order, found := rules.NewOrder(protocol.DoRecover), false
	t.View(func(state *rules.State) {
		order.Generation, found = codes.GenerationOf(r.Body.Code, state.Recovery, t.Key.Recovery)
	})
	if !found {
		return 0, protocol.Because("wrong_recovery_code").Refuse(protocol.Forbidden, "this is not the tournament's recovery code")
	}
	order.ID = ownID(r.Tournament, "recover", strconv.Itoa(order.Generation))
	return t.Send(ctx, r.By, order)
}
