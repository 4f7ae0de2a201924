package entry

import (
	"context"
	"errors"
	"slices"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

var eraseQuery = rpc.Write[service.Question, struct{}]{Name: "tournament-erase"}

// Handlers reach every tournament of an erased player, and redraw the tables of a place that has changed hands.
func (s *Service) Handlers() []reactor.Handler {
	isHandover := func(claim *rules.LinkClaimed) bool { return claim.Handover }
	return []reactor.Handler{
		account.OnErasure("tournaments", s.eraseEverywhere),
		reactor.When("relabel", isHandover, service.Relabel(s.Service, func(e *rules.LinkClaimed) int { return e.Entrant })),
	}
}

func (s *Service) eraseEverywhere(ctx context.Context, player string) error {
	return service.ForEachOf(ctx, s.Bus, player, func(id string) error {
		_, err := service.Ask(ctx, s.Bus, eraseQuery, service.Question{Tournament: id, By: player})
		return err
	})
}

// erase withdraws a player, and removes their name from each roster, their answers, the messages to them and their tags.
func (s *Service) erase(ctx context.Context, q service.Question) (none struct{}, _ error) {
	t, err := s.Open(ctx, q.Tournament)
	if err != nil {
		return none, err
	}
	var number int
	var tags []string
	t.View(func(state *rules.State) {
		number = placeOf(state, q.By)
		for tag, player := range state.Providers {
			if player == q.By {
				tags = append(tags, tag)
			}
		}
	})
	if number != 0 {
		t.Blank(number)
		_, err = t.Send(ctx, q.By, rules.NewOrder(protocol.DoWithdraw))
		err = errors.Join(protocol.UnlessRefused(err), s.erasePlace(ctx, t, number))
		if tag := t.UnusedTag(number); tag != "" {
			tags = append(tags, tag)
		}
	}
	// Open pages may have read the roster's name again since they were first told of the erasure.
	return none, errors.Join(err, s.Texts.ShredAnswers(ctx, t.ID, q.By), s.tags.shred(ctx, t.ID, tags), s.Players.Announce(q.By))
}

// placeOf is a player's number, also while their link has been issued again and nobody has claimed it.
func placeOf(state *rules.State, player string) int {
	if number := state.NumberOf(player); number != 0 {
		return number
	}
	for _, number := range state.Kept {
		if state.Entrant(number).LastPlayer() == player {
			return number
		}
	}
	return 0
}

// erasePlace also removes what the entrant answered and said here from the devices that they have lost.
func (s *Service) erasePlace(ctx context.Context, t *service.Tournament, number int) (err error) {
	var imports []rules.Import
	var messages []texts.Ref
	var former []string
	rooms := []string{t.ID}
	t.View(func(state *rules.State) {
		entrant := state.Entrant(number)
		imports = state.Imports
		former = slices.DeleteFunc(slices.Clone(entrant.Former), func(player string) bool { return state.NumberOf(player) != 0 })
		for _, line := range entrant.Messages {
			messages = append(messages, texts.OfLine(t.ID, state.Audit[line-1]))
		}
		for _, index := range entrant.Tables {
			rooms = append(rooms, rules.GameID(t.ID, state.PlaceOf(int(index))))
		}
	})
	for _, message := range messages {
		err = errors.Join(err, s.Texts.Shred(ctx, message))
	}
	for _, imported := range imports {
		if row := slices.Index(imported.Entrants, number); row >= 0 {
			err = errors.Join(err, s.Rosters.Blank(ctx, t.ID, imported.Batch, row))
		}
	}
	for _, player := range former {
		err = errors.Join(err, s.Texts.ShredAnswers(ctx, t.ID, player))
		for _, room := range rooms {
			err = errors.Join(err, s.Chat.ShredLines(ctx, room, player))
		}
	}
	return err
}
