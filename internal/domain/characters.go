package domain

import "hellapagos/internal/protocol"

// The abilities are here, but for the scout's (turnOrder) and what the lookout and drifter see (package view).

func (s *Seat) hasUnspent(character protocol.Character) bool {
	return s.Character == character && !s.Spent
}

// spend marks a once-a-game ability as used, when an event names it.
func (s *Seat) spend(ability protocol.Character) {
	if ability == protocol.Athlete || ability == protocol.Medic || ability == protocol.Diplomat {
		s.Spent = true
	}
}

// maxActions: once a game, the athlete picks two.
func (s *Seat) maxActions() int {
	if s.hasUnspent(protocol.Athlete) {
		return 2
	}
	return 1
}

// maySwap: the drifter may become the face-down character.
func (s *Seat) maySwap() bool { return s.Character == protocol.Drifter }

// Weight is what the seat's ballot counts for: the elder's is 2.
func (s *Seat) Weight() int {
	if s.Character == protocol.Elder {
		return 2
	}
	return 1
}

// yield is the water, food or wood that an action gives, with or without a card. The dowser, fisher
// and carpenter get 2 from theirs, and the forager needs none.
func (s *Seat) yield(action protocol.Action, card bool) (amount int, ability protocol.Character) {
	doubles := s.Character == protocol.Dowser && action == protocol.ActionWater ||
		s.Character == protocol.Fisher && action == protocol.ActionFood ||
		s.Character == protocol.Carpenter && action == protocol.ActionBuild
	switch {
	case card && doubles:
		return 2, s.Character
	case card || action == protocol.ActionBuild:
		return 1, ""
	case s.Character == protocol.Forager:
		return 1, s.Character
	}
	return 0, ""
}

// hurt is the life that a seat loses of so many points: the medic's first is not lost.
func (s *Seat) hurt(points int) (lost int, ability protocol.Character) {
	if points > 0 && s.hasUnspent(protocol.Medic) {
		points, ability = points-1, protocol.Medic
	}
	return min(points, s.Life), ability
}

// stormproof: storms don't touch the sailor.
func (s *Seat) stormproof() bool { return s.Character == protocol.Sailor }

// immune: the first vote that would expel the diplomat expels nobody.
func (s *Seat) immune() bool { return s.hasUnspent(protocol.Diplomat) }
