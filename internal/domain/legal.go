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
	ability := s.Ability(player)
	legal := &protocol.Legal{Actions: allActions, MaxActions: ability.MaxActions(), Swap: ability.Swaps}
	if s.survives(*player, protocol.ActionBuild, false) {
		return legal
	}
	ahead := s.mostActionsBefore(seat)
	for _, action := range allActions {
		cards := s.faceUp(cardFor(action))
		possible := cards > 0
		if action == protocol.ActionSabotage {
			// What a sabotage salvages needs wood in place of a card, and an earlier builder may add it.
			cards, possible = s.Wood, s.Wood+ahead > 0
		}
		switch {
		case !s.survives(*player, action, possible):
			legal.Fatal = append(legal.Fatal, action)
		case cards <= ahead && !s.survives(*player, action, false):
			legal.Risky = append(legal.Risky, action)
		}
	}
	return legal
}

// survives says whether a player lives through this round after an action. It works on a copy of the seat.
func (s *State) survives(seat Seat, action protocol.Action, card bool) bool {
	switch amount, _ := s.yield(&seat, action, card); action {
	case protocol.ActionWater:
		seat.Water += amount
	case protocol.ActionFood:
		seat.Food += amount
	case protocol.ActionSabotage:
		if card {
			seat.salvage(s.Ruleset().Salvage)
		}
	case protocol.ActionBuild:
	}
	lost, ability := s.hurt(&seat, len(seat.lacks()))
	seat.Life -= lost
	seat.Water, seat.Food = max(seat.Water-1, 0), max(seat.Food-1, 0)
	s.spend(&seat, ability)
	if s.faceUp(protocol.CardStorm) > 0 {
		lost, _ := s.stormLoss(&seat)
		seat.lose(lost)
	}
	return seat.Life > 0
}

// mostActionsBefore is the most actions that can come before a seat's turn.
// It allows for a drifter who turns out to be the scout.
func (s *State) mostActionsBefore(seat int) int {
	actions, turn := 0, slices.Index(s.Order, seat)
	scoutDealt := slices.ContainsFunc(s.Seats, func(other Seat) bool { return s.Ability(&other).ActsFirst })
	for i, other := range s.Order {
		ability := s.Ability(&s.Seats[other])
		if i < turn || i > turn && !scoutDealt && ability.Swaps {
			actions += ability.MaxActions()
		}
	}
	return actions
}
