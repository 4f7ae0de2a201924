// Package replay retells a game from its log: moment by moment from one point of view, or as a record.
package replay

import (
	"slices"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// Viewpoint is a point of view: one of the constants, or a seat's number.
type Viewpoint int

// The points of view that are no seat's.
const (
	// Spectator sees no secret.
	Spectator Viewpoint = -1 - iota
	// Caster sees every move, but no card or character that is face down. It alone may follow a running game.
	Caster
	// Everything also sees the deck and the face-down character at each moment.
	Everything
)

// Moment is a phase as it stood when it closed, or the game's end. Its view's step identifies it.
type Moment struct {
	View  protocol.View       `json:"view"`
	Moves []protocol.SeatMove `json:"moves" doc:"The moves of this phase that the point of view may see, in the order sent"`
	At    time.Time           `json:"at" doc:"When the phase closed, or the game ended"`
}

// Moments gives a moment for each phase that has closed, and one for the end. A sealed table's ballots
// and replaced choices are in none. A running game is refused with not_over, unless the viewpoint is Caster.
func Moments(id string, log []decider.Stored, viewpoint Viewpoint, name func(player string) string) ([]Moment, error) {
	var moments []Moment
	var moves view.MoveList
	var last domain.Place
	state, err := domain.Walk(id, log, func(before *domain.State, event events.Event, place domain.Place) {
		moves.Note(event)
		if _, closes := event.(*events.PhaseClosed); closes {
			moments = append(moments, viewpoint.see(before, place, moves.Take(), name))
		}
		last = place
	})
	if err != nil {
		return nil, err
	}
	if viewpoint == Caster && state.Phase != "" && !state.Finished() {
		return moments, nil
	}
	if err := checkOver(state); err != nil {
		return nil, err
	}
	if int(viewpoint) >= len(state.Seats) || viewpoint < Everything {
		return nil, protocol.Refuse(protocol.Malformed, "this table has no seat %d", viewpoint)
	}
	// Moves are left over only in a game that was aborted.
	return append(moments, viewpoint.see(state, last, moves.Take(), name)), nil
}

func (viewpoint Viewpoint) see(state *domain.State, place domain.Place, moves []protocol.SeatMove, name func(string) string) Moment {
	moment := Moment{View: view.Public(state, place.Version, name), Moves: []protocol.SeatMove{}, At: place.At}
	secret := state.Sealed() && state.Phase != protocol.PhaseChoose
	switch {
	case viewpoint == Everything:
		moment.View.Hidden, moment.View.Deck = state.Hidden, state.Deck
	case viewpoint >= 0 && int(viewpoint) < len(state.Seats):
		moment.View.You = view.Private(state, int(viewpoint))
		if secret {
			moment.View.You.Move = nil
		}
	}
	moment.Moves = append(moment.Moves, slices.DeleteFunc(moves, func(move protocol.SeatMove) bool {
		mine := viewpoint == Caster || viewpoint == Everything || int(viewpoint) == move.Seat
		return !mine || secret || move.Replaced && state.Sealed()
	})...)
	return moment
}

func checkOver(state *domain.State) error {
	switch {
	case state.Phase == "":
		return protocol.Refuse(protocol.NotFound, "there is no such table")
	case !state.Finished():
		return protocol.Refuse(protocol.NotOver, "the game is not over")
	}
	return nil
}
