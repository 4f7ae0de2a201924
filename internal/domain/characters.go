package domain

import (
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Ruleset is the version of the rules that the table plays by, which Evolve has checked.
func (s *State) Ruleset() *ruleset.Ruleset { return ruleset.ByVersion(s.RulesVersion) }

// Ability is what a player's character can still do.
func (s *State) Ability(player *Seat) ruleset.Character {
	return s.Ruleset().Character(player.Character, player.Spent)
}

// spend marks a once-a-game ability as used, when an event names it.
func (s *State) spend(player *Seat, ability protocol.Character) {
	if ability != "" && s.Ability(player).Once {
		player.Spent = true
	}
}

// Weight is what a seat's ballot counts for.
func (s *State) Weight(seat int) int { return 1 + s.Ability(&s.Seats[seat]).ExtraWeight }

// yield is the water, food or wood that an action gives a player, with or without a card.
func (s *State) yield(player *Seat, action protocol.Action, card bool) (amount int, ability protocol.Character) {
	return s.Ruleset().Yield(new(s.Ability(player)), action, card)
}

// hurt is the life that a player loses of so many points.
func (s *State) hurt(player *Seat, points int) (lost int, ability protocol.Character) {
	if points > 0 && s.Ability(player).SavesLife {
		points, ability = points-1, player.Character
	}
	return min(points, player.Life), ability
}
