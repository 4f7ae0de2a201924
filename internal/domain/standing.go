package domain

import "slices"

// turnOrder goes clockwise from the round's first seat, with the scout moved to the front.
func (s *State) turnOrder(round int) []int {
	order := make([]int, 0, len(s.Seats))
	for i := range s.Seats {
		seat := (round - 1 + i) % len(s.Seats)
		switch {
		case !s.Seats[seat].Alive():
		case s.Ability(&s.Seats[seat]).ActsFirst:
			order = slices.Insert(order, 0, seat)
		default:
			order = append(order, seat)
		}
	}
	return order
}

// Standing orders the living by what they built, highest first, then by this round's turn order.
func (s *State) Standing() []int {
	standing := slices.DeleteFunc(slices.Clone(s.Order), func(seat int) bool { return !s.Seats[seat].Alive() })
	slices.SortStableFunc(standing, func(a, b int) int { return s.Seats[b].Built - s.Seats[a].Built })
	return standing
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
