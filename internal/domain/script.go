package domain

import (
	"fmt"

	"hellapagos/internal/protocol"
)

// MoveRequest is a seat's move in the open phase, as that seat would send it.
func (s *State) MoveRequest(seat int, move protocol.Move) *Request {
	command := protocol.Command{
		Type: protocol.CommandType(s.Phase), Step: new(s.Step),
		Actions: move.Actions, Swap: move.Swap, Expel: move.Expel, Leave: move.Leave,
	}
	return &Request{Order: protocol.Order{Command: command}, By: s.Seats[seat].Player}
}

// PlayPhase plays the open phase from a script of moves by seat, where nil is a missed move. It sends
// the commands that a live table would get, and a join after each miss, so that no seat goes away.
func (s *State) PlayPhase(moves []*protocol.Move) error {
	if len(moves) != len(s.Seats) {
		return fmt.Errorf("there are %d entries for %d seats", len(moves), len(s.Seats))
	}
	// All are judged first, since the last living seat's move closes the phase.
	var requests []*Request
	for seat, move := range moves {
		if move == nil {
			continue
		}
		requests = append(requests, s.MoveRequest(seat, *move))
		if _, err := s.Judge(requests[len(requests)-1]); err != nil {
			return fmt.Errorf("seat %d: %s", seat, protocol.AsRefusal(err).Detail)
		}
	}
	if living := s.Living(); len(requests) < len(living) {
		requests = append(requests, &Request{Order: s.TimeOut(), System: true})
		for _, seat := range living {
			requests = append(requests, &Request{Order: protocol.Order{Command: protocol.Command{Type: protocol.Join}}, By: s.Seats[seat].Player})
		}
	}
	for _, request := range requests {
		if _, err := s.Submit(request); err != nil {
			return err
		}
	}
	return nil
}

// SeatRequest is the service's request for a table with no host, which starts at once.
func SeatRequest(table protocol.NewTable) *Request {
	return &Request{Order: protocol.Order{Command: protocol.Command{Type: protocol.Create}, Table: &table}, System: true}
}
