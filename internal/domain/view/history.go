package view

import (
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// History leaves, of a game's Rounds, the secret moves that a player may see: their own, and
// everyone's once a game with an open record is over. It changes the rounds in place.
func History(state *domain.State, rounds []protocol.Round, player string) []protocol.Round {
	if state.Finished() && !state.Sealed() {
		return rounds
	}
	seat, seated := state.SeatSeenBy(player)
	for i := range rounds {
		rounds[i].Moves = slices.DeleteFunc(rounds[i].Moves, func(move protocol.SeatMove) bool {
			return !seated || move.Seat != seat
		})
	}
	return rounds
}

// Review tells a finished game with every secret move, whatever its record. It is for a tournament's organisers.
func Review(id string, log []decider.Stored) ([]protocol.Round, error) {
	state, rounds, err := Rounds(id, log)
	if err == nil && !state.Finished() {
		return nil, protocol.Refuse(protocol.NotOver, "a game can be reviewed once it is over")
	}
	return rounds, err
}

// Rounds gives the state that a log adds up to, and every round so far with every secret move.
func Rounds(id string, log []decider.Stored) (*domain.State, []protocol.Round, error) {
	rounds := []protocol.Round{}
	var moves MoveList
	state, err := domain.Walk(id, log, func(state *domain.State, event events.Event, _ domain.Place) {
		moves.Note(event)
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
	phase protocol.Phase
	// latest is where each seat's move in the open phase stands in moves, counted from 1.
	latest [domain.MaxSeats]int
}

// Note takes each event.
func (l *MoveList) Note(event events.Event) {
	switch e := event.(type) {
	case *events.PhaseOpened:
		*l = MoveList{moves: l.moves, phase: e.Phase}
	case *events.Moved:
		if earlier := l.latest[e.Seat]; earlier > 0 {
			l.moves[earlier-1].Replaced = true
		}
		l.moves = append(l.moves, protocol.SeatMove{Seat: e.Seat, Phase: l.phase, Move: e.Move})
		l.latest[e.Seat] = len(l.moves)
	}
}

// Take gives the moves so far and forgets them. It is for when no phase is open.
func (l *MoveList) Take() []protocol.SeatMove {
	moves := l.moves
	l.moves = nil
	return moves
}
