package domain

import (
	"slices"

	"hellapagos/internal/protocol"
)

// Legal lists what a seat may do now, or is nil. It depends on public facts only.
func (s *State) Legal(seat int) *protocol.Legal {
	if !s.Playing() || !s.isLiving(seat) {
		return nil
	}
	if s.Phase == protocol.PhaseChoose {
		return s.legalChoices(seat)
	}
	legal := &protocol.Legal{Targets: slices.DeleteFunc(s.Living(), func(other int) bool { return other == seat })}
	if s.Phase == protocol.PhaseBoard {
		legal.Leave = s.surplus()
	}
	return legal
}

func (s *State) legalChoices(seat int) *protocol.Legal {
	player := &s.Seats[seat]
	legal := &protocol.Legal{Actions: allActions, MaxActions: player.maxActions(), Swap: player.maySwap()}
	if s.outlasts(*player, protocol.ActionBuild, false) {
		return legal
	}
	ahead := s.mostActionsBefore(seat)
	for _, action := range allActions {
		cards := s.faceUp(cardFor(action))
		switch {
		case !s.outlasts(*player, action, cards > 0):
			legal.Fatal = append(legal.Fatal, action)
		case cards <= ahead && !s.outlasts(*player, action, false):
			legal.Risky = append(legal.Risky, action)
		}
	}
	return legal
}

// outlasts plays one seat's round on a copy of it.
func (s *State) outlasts(seat Seat, action protocol.Action, card bool) bool {
	switch amount, _ := seat.yield(action, card); action {
	case protocol.ActionWater:
		seat.Water += amount
	case protocol.ActionFood:
		seat.Food += amount
	default:
	}
	lost, ability := seat.hurt(len(seat.lacks()))
	seat.Life -= lost
	seat.Water, seat.Food = max(seat.Water-1, 0), max(seat.Food-1, 0)
	seat.spend(ability)
	if s.faceUp(protocol.CardStorm) > 0 {
		lost, _ := seat.stormLoss()
		seat.lose(lost)
	}
	return seat.Life > 0
}

// mostActionsBefore allows for a drifter who turns out to be the scout.
func (s *State) mostActionsBefore(seat int) int {
	actions, turn := 0, slices.Index(s.Order, seat)
	scoutDealt := slices.ContainsFunc(s.Seats, func(other Seat) bool { return other.Character == protocol.Scout })
	for i, other := range s.Order {
		if i < turn || i > turn && !scoutDealt && s.Seats[other].maySwap() {
			actions += s.Seats[other].maxActions()
		}
	}
	return actions
}
