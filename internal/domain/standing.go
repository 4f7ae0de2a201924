package domain

import (
	"cmp"
	"slices"
)

// turnOrder is the round's lot, in a ruleset that draws them. Otherwise it goes clockwise from the round's
// first seat. A seat that acts first then moves to the front.
func (s *State) turnOrder(round int) []int {
	order := make([]int, len(s.Seats))
	for i := range order {
		order[i] = (round - 1 + i) % len(s.Seats)
	}
	if s.Ruleset().ByLot {
		order = s.dealer().Lot(len(s.Seats), round)
	}
	order = slices.DeleteFunc(order, s.isOut)
	if at := slices.IndexFunc(order, func(seat int) bool { return s.Ability(&s.Seats[seat]).ActsFirst }); at > 0 {
		return slices.Concat(order[at:at+1], order[:at], order[at+1:])
	}
	return order
}

// NextLot is the next round's turn order, if all live that long. Only a living scout may see it.
func (s *State) NextLot() []int { return s.turnOrder(s.Round + 1) }

func (s *State) isOut(seat int) bool { return !s.Seats[seat].Alive() }

// Standing orders the living by merit, highest first. Between equals the lot decides, or else the turn order.
func (s *State) Standing() []int {
	order := s.Order
	if s.FirstLot != nil {
		order = s.FirstLot
	}
	standing := slices.DeleteFunc(slices.Clone(order), s.isOut)
	slices.SortStableFunc(standing, func(a, b int) int { return s.CompareMerit(b, a) })
	return standing
}

// CompareMerit compares two seats by what they built, and then by who has built in the latest round that the other has not.
func (s *State) CompareMerit(a, b int) int {
	return cmp.Or(s.Seats[a].Built-s.Seats[b].Built, s.Seats[a].BuiltIn-s.Seats[b].BuiltIn)
}

// mostNamed picks the k most named of the living, and of equals the lowest in standing. If standing
// had to decide, tied lists those that it decided between. Both are in seat order.
func (s *State) mostNamed(named []int, k int) (picked, tied []int) {
	ranked := s.Standing()
	slices.Reverse(ranked)
	slices.SortStableFunc(ranked, func(a, b int) int { return named[b] - named[a] })
	if cut := named[ranked[k-1]]; named[ranked[k]] == cut {
		tied = slices.DeleteFunc(s.Living(), func(seat int) bool { return named[seat] != cut })
	}
	return slices.Sorted(slices.Values(ranked[:k])), tied
}
