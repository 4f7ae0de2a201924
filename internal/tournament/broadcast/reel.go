package broadcast

import (
	"context"
	"encoding/json"
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/replay"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/protocol"
)

// reel is one game, as far as its log is due.
type reel struct {
	cursor
	fold *decider.Fold
	log  []decider.Stored
	// moves were drawn from the first drawn records.
	moves []json.RawMessage
	drawn int
}

func newReel(game string) *reel {
	fold := domain.Kind.NewFold(game)
	return &reel{cursor: cursor{key: fold.Key}, fold: fold}
}

func (r *reel) wind(ctx context.Context, conn *bus.Conn, isDue due) error {
	if r.fold.State.Finished() {
		return nil
	}
	return r.advance(ctx, conn, isDue, func(stored decider.Stored) error {
		if _, err := domain.Kind.Apply(r.fold, stored); err != nil {
			*r = *newReel(r.key.ID)
			return ledger.ErrParked
		}
		r.log = append(r.log, stored)
		return nil
	})
}

// drawView adds a spectator's view, unless the game has no record yet.
func (r *reel) drawView(ctx context.Context, players *account.Directory, into *picture) error {
	if len(r.log) == 0 {
		return nil
	}
	state, _ := r.fold.State.(*domain.State)
	var people []string
	for _, seat := range state.Seats {
		if seat.Bot == "" {
			people = append(people, seat.Player)
		}
	}
	names, err := players.Names(ctx, people)
	if err != nil {
		return err
	}
	into.Game = r.key.ID
	into.View, err = json.Marshal(view.Public(state, r.fold.Version, func(id string) string { return names[id] }))
	return err
}

// drawMoves adds the moves of the phases that have closed. An open phase's stay out, however old they are.
func (r *reel) drawMoves(into *picture) error {
	if r.drawn < len(r.log) {
		moments, err := replay.Moments(r.key.ID, r.log, replay.Caster, nil)
		if err != nil {
			return err
		}
		r.moves = nil
		for _, moment := range moments {
			if moment.View.Phase == protocol.PhaseOver {
				break
			}
			counted := slices.DeleteFunc(moment.Moves, func(move protocol.SeatMove) bool { return move.Replaced })
			encoded, err := json.Marshal(Moves{r.key.ID, moment.View.Step, moment.View.Round, moment.View.Phase, counted, moment.At})
			if err != nil {
				return err
			}
			r.moves = append(r.moves, encoded)
		}
		r.drawn = len(r.log)
	}
	into.Moves = r.moves
	return nil
}
