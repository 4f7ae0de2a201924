package domain

import (
	"slices"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

var allActions = []protocol.Action{protocol.ActionWater, protocol.ActionFood, protocol.ActionBuild, protocol.ActionSabotage}

// move takes a choice or a ballot. It emits an event even for a move that changes nothing, or
// versions would tell others that a move was the same as before.
func (s *State) move(request *Request) ([]events.Event, error) {
	seat, err := s.seatOfSender(request)
	if err != nil {
		return nil, err
	}
	if err := s.checkTurn(seat, request); err != nil {
		return nil, err
	}
	// A move that waited on a device that was offline must not undo a newer one from another.
	if standing := s.Seats[seat].Move; standing != nil && len(request.Known) > 0 && !slices.ContainsFunc(request.Known, standing.Equal) {
		return nil, protocol.Because("moved_elsewhere").Refuse(protocol.Conflict, "you have made another move since, which stands")
	}
	moved := &events.Moved{Seat: seat}
	switch s.Phase {
	case protocol.PhaseChoose:
		moved.Move = protocol.Move{Actions: request.Actions, Swap: request.Swap}
		err = checkChoice(s.Ability(&s.Seats[seat]), moved.Move)
	case protocol.PhaseVote:
		moved.Move = protocol.Move{Expel: request.Expel}
		err = s.checkBallot(seat, request.Expel)
	default:
		moved.Move = protocol.Move{Leave: request.Leave}
		err = s.checkBoardingBallot(seat, request.Leave)
	}
	if err != nil {
		return nil, err
	}
	if s.waitsForOtherThan(seat) {
		return only(moved)
	}
	d := s.draft(request.Now)
	d.emit(moved)
	d.closeIfReady(events.ByMove)
	return d.events, nil
}

func (s *State) checkTurn(seat int, request *Request) error {
	switch {
	case request.Step == nil:
		return protocol.Refuse(protocol.Malformed, "%s needs the view's step", request.Type)
	case s.Finished():
		return protocol.Refuse(protocol.StaleStep, "the game is over")
	case *request.Step != s.Step:
		return protocol.Refuse(protocol.StaleStep, "the move is for step %d, and the table is at step %d", *request.Step, s.Step)
	case string(request.Type) != string(s.Phase):
		return illegal("%s is not a move of the %s phase", request.Type, s.Phase)
	case !s.Seats[seat].Alive():
		return illegal("a seat that is %s cannot move", s.Seats[seat].Status)
	}
	return nil
}

func checkChoice(ability ruleset.Character, choice protocol.Move) error {
	for _, action := range choice.Actions {
		if !slices.Contains(allActions, action) {
			return illegal("%.40q is not an action: choose water, food, build or sabotage", action)
		}
	}
	switch count := len(choice.Actions); {
	case count == 0 || count > 2:
		return illegal("a choice is one action, or the athlete's two, not %d", count)
	case count > ability.MaxActions():
		return illegal("only the athlete may pick two actions, and only once a game")
	case choice.Swap && !ability.Swaps:
		return illegal("only the drifter may swap")
	}
	return nil
}

func (s *State) checkTarget(voter, target int) error {
	switch {
	case target < 0 || target >= len(s.Seats):
		return illegal("there is no seat %d", target)
	case target == voter:
		return illegal("a player cannot name themselves")
	case !s.Seats[target].Alive():
		return illegal("seat %d is %s, and only the living can be named", target, s.Seats[target].Status)
	}
	return nil
}

func illegal(format string, args ...any) error {
	return protocol.Refuse(protocol.IllegalMove, format, args...)
}
