package domain

import (
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// tell adds what everyone may know of an event to the story.
func (s *State) tell(event events.Event) {
	if revealed, begins := event.(*events.Revealed); begins {
		round := protocol.Round{Round: revealed.Round, Island: revealed.Island, Happenings: []protocol.Happening{}}
		if revealed.ByLot {
			round.Happenings = append(round.Happenings, protocol.Happening{Kind: protocol.HappenedLot, Seats: revealed.Order})
		}
		if len(s.Story) == 0 {
			s.Story = []protocol.Round{round}
		} else {
			s.Story = []protocol.Round{s.Story[len(s.Story)-1], round}
		}
		return
	}
	if happening := happeningOf(event); happening.Kind != "" && len(s.Story) > 0 {
		round := &s.Story[len(s.Story)-1]
		round.Happenings = append(round.Happenings, happening)
	}
}

func happeningOf(event events.Event) protocol.Happening {
	switch e := event.(type) {
	case *events.Swapped:
		return protocol.Happening{Kind: protocol.HappenedSwap, Seat: &e.Seat, Character: e.Character, Amount: e.Water}
	case *events.Acted:
		return protocol.Happening{
			Kind: protocol.HappenedAct, Seat: &e.Seat, Action: e.Action,
			Amount: e.Amount, Card: e.Card, Missed: e.Missed, Ability: e.Ability, Salvaged: e.Salvaged,
		}
	case *events.VoteCounted:
		return protocol.Happening{
			Kind: protocol.HappenedVote, Seat: e.Picked, Yes: e.Yes, No: e.No,
			Named: e.Named, Tied: e.Tied, Ability: e.Ability,
		}
	case *events.Lacked:
		return protocol.Happening{Kind: protocol.HappenedNeeds, Seat: &e.Seat, Lacked: e.Supplies, Life: e.Life, Ability: e.Ability}
	case *events.StormStruck:
		return protocol.Happening{Kind: protocol.HappenedStorm, Seat: &e.Seat, Lost: e.Lost, Ability: e.Ability}
	case *events.Died:
		return protocol.Happening{Kind: protocol.HappenedDeath, Seat: &e.Seat}
	case *events.BoardingCounted:
		return protocol.Happening{Kind: protocol.HappenedBoarding, Named: e.Named, Tied: e.Tied, Seats: e.Left}
	case *events.Ended:
		return protocol.Happening{Kind: protocol.HappenedEnd, Ending: e.Ending, Seats: e.Winners}
	}
	return protocol.Happening{}
}
