package domain

import (
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// act shows the choices and carries them out in turn order.
func (d *draft) act() {
	d.swap()
	taken := map[protocol.Card]int{}
	for _, seat := range d.Order {
		player := &d.Seats[seat]
		for nth, action := range player.actions() {
			card := cardFor(action)
			acted := d.outcome(player, action, taken[card] < d.faceUp(card))
			acted.Seat, acted.Action, acted.Missed = seat, action, player.Move == nil
			if nth > 0 {
				acted.Ability = player.Character
			}
			if acted.Card {
				taken[card]++
			}
			d.emit(acted)
		}
	}
}

// swap gives the drifter the face-down character before anyone acts, as that may change the turn order.
func (d *draft) swap() {
	for seat := range d.Seats {
		if move := d.Seats[seat].Move; move != nil && move.Swap {
			player := &d.Seats[seat]
			player.Character = d.Hidden
			swapped := &events.Swapped{Seat: seat, Character: d.Hidden, Order: d.turnOrder(d.Round)}
			swapped.Water = d.Ability(player).WaterChange(player.Water)
			d.emit(swapped)
		}
	}
}

func (s *Seat) actions() []protocol.Action {
	if s.Move != nil {
		return s.Move.Actions
	}
	return []protocol.Action{ruleset.MissedChoice(s.Water, s.Food)}
}

func (s *State) outcome(player *Seat, action protocol.Action, card bool) *events.Acted {
	amount, ability := s.yield(player, action, card)
	room := 2*s.Rules.BoatWood - s.Wood
	switch {
	case action == protocol.ActionWater || action == protocol.ActionFood:
		return &events.Acted{Amount: amount, Card: card, Ability: ability}
	case action == protocol.ActionBuild && room >= amount:
		return &events.Acted{Amount: amount, Built: 1, Card: card, Ability: ability}
	case action == protocol.ActionBuild && room > 0:
		return &events.Acted{Amount: room, Built: 1, Card: card}
	case action == protocol.ActionSabotage && s.Wood > 0:
		rules := s.Ruleset()
		return &events.Acted{Amount: -1, Built: -rules.SabotageCost, Salvaged: rules.Salvage}
	}
	return &events.Acted{}
}

// cardFor is the kind of card that an action takes. A sabotage takes none.
func cardFor(action protocol.Action) protocol.Card {
	switch action {
	case protocol.ActionWater:
		return protocol.CardWater
	case protocol.ActionFood:
		return protocol.CardFood
	case protocol.ActionBuild:
		return protocol.CardBoat
	default:
		return ""
	}
}

// faceUp counts the cards of a kind that this round turned up.
func (s *State) faceUp(kind protocol.Card) int {
	count := 0
	for _, card := range s.Island {
		if card == kind {
			count++
		}
	}
	return count
}
