package domain

import (
	"encoding/json"
	"slices"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// NextIsland is what the next reveal turns up. Only a living lookout may see it during the game.
func (s *State) NextIsland() []protocol.Card { return slices.Clip(s.Deck[:s.islandSize()]) }

func (s *State) islandSize() int { return len(s.Seats) + 1 }

// reveal begins a round.
func (d *draft) reveal() {
	round := d.Round + 1
	d.emit(&events.Revealed{Round: round, Island: d.NextIsland(), Order: d.turnOrder(round), ByLot: d.Ruleset().ByLot})
	if len(d.Deck) < d.islandSize() {
		d.shuffle()
	}
	d.open(protocol.PhaseChoose)
}

// resolve plays on from a phase that has closed, to the next one or to the end.
func (d *draft) resolve() {
	if d.Phase == protocol.PhaseBoard {
		d.countBoarding()
		d.sail()
		return
	}
	if d.Phase == protocol.PhaseVote {
		d.countVote()
	} else {
		d.act()
		if len(d.Living()) > 1 {
			d.open(protocol.PhaseVote)
			return
		}
	}
	d.needs()
	d.storm()
	d.endCheck()
}

func (d *draft) endCheck() {
	boatReady := d.Wood >= d.Rules.BoatWood
	switch {
	case len(d.Living()) == 0:
		d.emit(&events.Ended{Ending: protocol.Perished})
	case boatReady && d.surplus() > 0:
		d.open(protocol.PhaseBoard)
	case boatReady:
		d.sail()
	case d.Round >= d.Rules.MaxRounds:
		d.emit(&events.Ended{Ending: protocol.Stranded})
	default:
		d.reveal()
	}
}

func (d *draft) sail() {
	d.emit(&events.Ended{Ending: protocol.Sailed, Winners: d.Living()})
}

// abort is an organiser's or operator's way to end a game with no winner.
func (s *State) abort(*Request) ([]events.Event, error) {
	if s.Finished() {
		return nil, nil
	}
	return only(&events.Ended{Ending: protocol.Aborted})
}

// Result implements decider.State. It is a protocol.Result.
func (s *State) Result() []byte {
	if !s.Finished() {
		return nil
	}
	result := protocol.Result{
		Game: s.ID, Origin: s.Origin, Ending: s.Ending, Rounds: s.Round, EndedAt: s.PhaseOpenedAt,
		Seats: make([]protocol.SeatResult, len(s.Seats)),
	}
	for i, seat := range s.Seats {
		result.Seats[i] = protocol.SeatResult{
			Player: seat.Player, Bot: seat.Bot != "", Character: seat.Character, Status: seat.Status,
			Built: seat.Built, Rounds: seat.Rounds, Moves: seat.Moves,
		}
	}
	return encode(result)
}

// encode is for values of ours that JSON can always hold.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
