package service

import (
	"context"
	"errors"
	"slices"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

// forget has what is in memory of a player read again, as their name may be erased, hidden or back.
func (s *Service) forget(player string) {
	s.texts.InvalidateAll()
	for _, t := range s.tournaments.All() {
		t.View(func(state *rules.State) {
			if state.IsOrganiser(player) {
				t.edition = ids.New()
			}
			for _, number := range append([]int{state.NumberOf(player)}, state.Kept...) {
				if number != 0 && state.Entrant(number).LastPlayer() == player {
					t.stale[number], t.edition = true, ids.New()
				}
			}
		})
	}
}

// Erase withdraws a player from their tournaments, and removes their name from each roster, their
// answers, the messages to them and their networks' tags.
func Erase(ctx context.Context, conn *bus.Conn, player string) error {
	entered, err := listOf(ctx, indexOf(conn), player+".*", nil)
	for _, entry := range entered {
		_, failed := Ask(ctx, conn, blankEntrant, Question{Tournament: entry.id, By: player})
		if failed == nil {
			failed = indexOf(conn).Delete(ctx, player+"."+entry.id)
		}
		err = errors.Join(err, failed)
	}
	return err
}

func (s *Service) blankEntrant(ctx context.Context, q Question) (none struct{}, _ error) {
	t, err := s.Open(ctx, q.Tournament)
	if errors.Is(err, errNoTournament) {
		return none, nil
	}
	if err != nil {
		return none, err
	}
	var number int
	var imports []rules.Import
	var messages, former, rooms []string
	t.View(func(state *rules.State) {
		number, imports = placeOf(state, q.By), state.Imports
		if number == 0 {
			return
		}
		t.register.Set(number, standings.Label{Team: t.register.Label(number).Team})
		t.edition = ids.New()
		entrant := state.Entrant(number)
		for _, line := range entrant.Messages {
			messages = append(messages, t.id+"."+state.Audit[line-1].Text)
		}
		former = slices.DeleteFunc(slices.Clone(entrant.Former), func(player string) bool { return state.NumberOf(player) != 0 })
		rooms = []string{t.id}
		for _, index := range entrant.Tables {
			rooms = append(rooms, rules.GameID(t.id, state.PlaceOf(int(index))))
		}
		if !state.Ended() {
			// An erasure waits for no coordinator. If this is lost, they are dropped as a no-show.
			_ = s.conn.Post(commandOf(t.id, q.By, rules.NewOrder(protocol.DoWithdraw)))
		}
	})
	err = errors.Join(s.answers.Shred(ctx, t.id+"."+q.By), t.shredNetwork(ctx, number), t.shredProviders(ctx, q.By), s.shredFormer(ctx, t.id, former, rooms))
	for _, key := range messages {
		err = errors.Join(err, s.words.Shred(ctx, key))
		s.texts.Invalidate(key)
	}
	for _, imported := range imports {
		if row := slices.Index(imported.Entrants, number); row >= 0 {
			err = errors.Join(err, s.rosters.blank(ctx, t.id, imported.Batch, row))
		}
	}
	// Open pages may have read the roster's name again since they were first told of the erasure.
	return none, errors.Join(err, s.players.Announce(q.By))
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

// shredFormer removes what an entrant answered and said here from the devices that they have lost.
func (s *Service) shredFormer(ctx context.Context, tournament string, former, rooms []string) (err error) {
	for _, player := range former {
		err = errors.Join(err, s.answers.Shred(ctx, tournament+"."+player))
		for _, room := range rooms {
			err = errors.Join(err, s.chat.ShredLines(ctx, room, player))
		}
	}
	return err
}
