package referee

import (
	"errors"
	"fmt"
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/deal"
)

// Lot is the seed's if the scenario has one, and otherwise the round's own. A wrong one is made whole here,
// and refused by checkLot when its round is played.
func (s *scenario) Lot(seats, round int) []int {
	if seed, err := deal.ParseSeed(s.Seed); err == nil {
		return deal.New(seed, s.Entropy).Lot(seats, round)
	}
	var given, lot []int
	if round <= len(s.rounds) {
		given = s.rounds[round-1].Lot
	}
	for _, seat := range slices.Concat(given, s.Seating(seats)) {
		if seat >= 0 && seat < seats && !slices.Contains(lot, seat) {
			lot = append(lot, seat)
		}
	}
	return lot
}

func (s *scenario) checkLot(state *domain.State, lot []int) error {
	switch byLot := state.Ruleset().ByLot; {
	case !byLot && lot != nil:
		return fmt.Errorf("the preset %s draws no lots", s.Preset)
	case !byLot, s.Seed != "" && lot == nil, slices.Equal(lot, state.Order):
		return nil
	case s.Seed != "":
		return fmt.Errorf("the seed gives %v, not %v", state.Order, lot)
	case lot == nil:
		return errors.New(`missing: give each round's "lot", or a "seed" to draw them from`)
	}
	return fmt.Errorf("a lot has each of the living seats %v once, and this one is %v", state.Living(), lot)
}
