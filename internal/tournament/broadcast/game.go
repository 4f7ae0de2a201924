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
	"hellapagos/internal/tournament/service"
)

// game is one game, as far as its log is due.
type game struct {
	cursor
	fold *decider.Fold
	log  []decider.Stored
	// moves were drawn from the first drawn records.
	moves []json.RawMessage
	drawn int
	talk  talk
}

func newGame(id string) *game {
	fold := domain.Kind.NewFold(id)
	return &game{cursor: cursor{key: fold.Key}, fold: fold}
}

func (g *game) catchUp(ctx context.Context, conn *bus.Conn, isDue due) error {
	if g.fold.State.Finished() {
		return nil
	}
	return g.advance(ctx, conn, isDue, func(stored decider.Stored) error {
		if _, err := domain.Kind.Apply(g.fold, stored); err != nil {
			*g = *newGame(g.key.ID)
			return ledger.ErrParked
		}
		g.log = append(g.log, stored)
		return nil
	})
}

// view is what a spectator sees. The game must have a record.
func (g *game) view(ctx context.Context, players *account.Directory, seats *service.Seats) (protocol.View, error) {
	state, _ := g.fold.State.(*domain.State)
	var people []string
	for _, seat := range state.Seats {
		if seat.Bot == "" {
			people = append(people, seat.Player)
		}
	}
	names, err := players.Names(ctx, people)
	if err != nil {
		return protocol.View{}, err
	}
	labels, err := seats.Labels(ctx, state.Origin)
	public := view.Public(state, g.fold.Version, func(id string) string { return names[id] })
	public.Label(labels)
	return public, err
}

// drawMoves adds the moves of the phases that have closed. An open phase's stay out, however old they are.
func (g *game) drawMoves(into *tablePicture) error {
	if g.drawn < len(g.log) {
		moments, err := replay.Moments(g.key.ID, g.log, replay.Caster, nil)
		if err != nil {
			return err
		}
		g.moves = nil
		for _, moment := range moments {
			if moment.View.Phase == protocol.PhaseOver {
				break
			}
			counted := slices.DeleteFunc(moment.Moves, func(move protocol.SeatMove) bool { return move.Replaced })
			encoded, err := json.Marshal(Moves{g.key.ID, moment.View.Step, moment.View.Round, moment.View.Phase, counted, moment.At})
			if err != nil {
				return err
			}
			g.moves = append(g.moves, encoded)
		}
		g.drawn = len(g.log)
	}
	into.Moves = g.moves
	return nil
}
