package domain

import (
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
			d.Seats[seat].Character = d.Hidden
			d.emit(&events.Swapped{Seat: seat, Character: d.Hidden, Order: d.turnOrder(d.Round)})
		}
	}
}

// actions are those chosen. A missed choice gathers what the player holds less of, food on a tie.
func (s *Seat) actions() []protocol.Action {
	switch {
	case s.Move != nil:
		return s.Move.Actions
	case s.Water < s.Food:
		return []protocol.Action{protocol.ActionWater}
	}
	return []protocol.Action{protocol.ActionFood}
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
		return &events.Acted{Amount: -1, Built: -1}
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
