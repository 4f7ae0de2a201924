package domain

import (
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// applyRound takes the events from the reveal to the actions.
func (s *State) applyRound(event events.Event) bool {
	switch e := event.(type) {
	case *events.Moved:
		seat := &s.Seats[e.Seat]
		if seat.Move == nil {
			seat.Moves++
		}
		seat.Move = &e.Move
		s.bringBack(seat)
	case *events.Shuffled:
		s.Deck = e.Deck
		s.Shuffles++
	case *events.Revealed:
		s.Round, s.Island, s.Order, s.Deck = e.Round, e.Island, e.Order, s.Deck[len(e.Island):]
		for _, seat := range e.Order {
			s.Seats[seat].Rounds = e.Round
		}
		if e.Round == 1 && s.Ruleset().BuildersFirst {
			s.FirstLot = e.Order
		}
		if s.deserted() {
			s.DesertedRounds++
		}
	case *events.Swapped:
		s.Seats[e.Seat].Character, s.Hidden, s.Order = e.Character, "", e.Order
		s.Seats[e.Seat].Water += e.Water
	case *events.Acted:
		s.applyActed(e)
	default:
		return false
	}
	return true
}

func (s *State) applyActed(e *events.Acted) {
	seat := &s.Seats[e.Seat]
	switch e.Action {
	case protocol.ActionWater:
		seat.Water += e.Amount
	case protocol.ActionFood:
		seat.Food += e.Amount
	case protocol.ActionBuild, protocol.ActionSabotage:
		s.Wood += e.Amount
	}
	seat.Built += e.Built
	if e.Built > 0 && s.Ruleset().BuildersFirst {
		seat.BuiltIn |= 1 << (s.Round - 1)
	}
	seat.salvage(e.Salvaged)
	s.spend(seat, e.Ability)
}

// applyLosses takes what votes, needs and storms cost.
func (s *State) applyLosses(event events.Event) bool {
	switch e := event.(type) {
	case *events.VoteCounted:
		if e.Picked != nil && e.Ability == "" {
			s.setStatus(protocol.Expelled, *e.Picked)
		} else if e.Picked != nil {
			s.spend(&s.Seats[*e.Picked], e.Ability)
		}
	case *events.Consumed:
		for _, seat := range e.Water {
			s.Seats[seat].Water--
		}
		for _, seat := range e.Food {
			s.Seats[seat].Food--
		}
	case *events.Lacked:
		s.Seats[e.Seat].Life -= e.Life
		s.spend(&s.Seats[e.Seat], e.Ability)
	case *events.StormStruck:
		s.Seats[e.Seat].lose(e.Lost)
		s.spend(&s.Seats[e.Seat], e.Ability)
	case *events.Died:
		s.setStatus(protocol.Dead, e.Seat)
	case *events.BoardingCounted:
		s.setStatus(protocol.Left, e.Left...)
	default:
		return false
	}
	return true
}

func (s *Seat) salvage(amount int) {
	s.Water += amount
	s.Food += amount
}

func (s *Seat) lose(what string) {
	switch what {
	case events.Water:
		s.Water--
	case events.Food:
		s.Food--
	case events.Life:
		s.Life--
	}
}

func (s *State) setStatus(status protocol.Status, seats ...int) {
	for _, seat := range seats {
		s.Seats[seat].Status = status
	}
}
