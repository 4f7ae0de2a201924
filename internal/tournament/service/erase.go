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

// forget drops what is in memory of an erased player.
func (s *Service) forget(player string) {
	s.texts.InvalidateAll()
	for _, t := range s.tournaments.All() {
		t.View(func(state *rules.State) {
			if number := state.NumberOf(player); number != 0 {
				t.register.Set(number, standings.Label{Team: t.register.Label(number).Team})
				t.edition = ids.New()
			}
		})
	}
}

// Erase withdraws a player from their tournaments, and blanks their name in each roster.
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
	s.forget(q.By)
	var number int
	var imports []rules.Import
	t.View(func(state *rules.State) {
		number, imports = state.NumberOf(q.By), state.Imports
		if number != 0 && !state.Ended() {
			// An erasure waits for no coordinator. If this is lost, they are dropped as a no-show.
			_ = s.conn.Post(commandOf(t.id, q.By, rules.NewOrder(protocol.DoWithdraw)))
		}
	})
	for _, imported := range imports {
		if row := slices.Index(imported.Entrants, number); row >= 0 {
			err = errors.Join(err, s.rosters.blank(ctx, t.id, imported.Batch, row))
		}
	}
	return none, err
}
