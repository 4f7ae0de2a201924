package view

import (
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// History tells every round so far, with the secret moves that a player may see: their own, and
// everyone's once a game with an open record is over.
func History(id string, log []decider.Stored, player string) ([]protocol.Round, error) {
	state, rounds, err := unredacted(id, log)
	if err != nil {
		return nil, err
	}
	if state.Finished() && !state.Sealed() {
		return rounds, nil
	}
	seat, seated := state.SeatSeenBy(player)
	for i := range rounds {
		rounds[i].Moves = slices.DeleteFunc(rounds[i].Moves, func(move protocol.SeatMove) bool {
			return !seated || move.Seat != seat
		})
	}
	return rounds, nil
}

// Review tells a finished game with every secret move, whatever its record. It is for a tournament's organisers.
func Review(id string, log []decider.Stored) ([]protocol.Round, error) {
	state, rounds, err := unredacted(id, log)
	if err == nil && !state.Finished() {
		return nil, protocol.Refuse(protocol.NotOver, "a game can be reviewed once it is over")
	}
	return rounds, err
}

func unredacted(id string, log []decider.Stored) (*domain.State, []protocol.Round, error) {
	rounds := []protocol.Round{}
	var moves MoveList
	state, err := domain.Walk(id, log, func(state *domain.State, event events.Event, _ domain.Place) {
		moves.Note(state, event)
		if _, next := event.(*events.Revealed); next && state.Round > 0 {
			rounds = append(rounds, thisRound(state, moves.Take()))
		}
	})
	if err != nil {
		return nil, nil, err
	}
	if state.Round > 0 {
		rounds = append(rounds, thisRound(state, moves.Take()))
	}
	return state, rounds, nil
}

func thisRound(state *domain.State, moves []protocol.SeatMove) protocol.Round {
	round := state.Story[len(state.Story)-1]
	round.Moves = moves
	return round
}

// MoveList gathers secret moves from a log, and marks those that were replaced.
type MoveList struct {
	moves []protocol.SeatMove
	// latest is where each seat's last move stands in moves.
	latest [domain.MaxSeats]int
}

// Note takes each event, with the state before it.
func (l *MoveList) Note(state *domain.State, event events.Event) {
	moved, isMove := event.(*events.Moved)
	if !isMove {
		return
	}
	if state.Seats[moved.Seat].Move != nil {
		l.moves[l.latest[moved.Seat]].Replaced = true
	}
	l.latest[moved.Seat] = len(l.moves)
	l.moves = append(l.moves, protocol.SeatMove{Seat: moved.Seat, Phase: state.Phase, Move: moved.Move})
}

// Take gives the moves so far and forgets them. It is for when no phase is open.
func (l *MoveList) Take() []protocol.SeatMove {
	moves := l.moves
	l.moves = nil
	return moves
}
