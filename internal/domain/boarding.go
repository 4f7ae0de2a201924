package domain

import (
	"slices"

	"hellapagos/internal/events"
)

// surplus is how many more survivors there are than seats in the boat.
func (s *State) surplus() int { return len(s.Living()) - s.Rules.BoatSeats }

func (s *State) checkBoardingBallot(voter int, leave []int) error {
	if len(leave) != s.surplus() {
		return illegal("a boarding ballot must name exactly %d, and this one names %d", s.surplus(), len(leave))
	}
	for i, target := range leave {
		if err := s.checkTarget(voter, target); err != nil {
			return err
		}
		if slices.Contains(leave[:i], target) {
			return illegal("seat %d is named twice", target)
		}
	}
	return nil
}

// countBoarding leaves the most named behind. A missed ballot names nobody.
func (d *draft) countBoarding() {
	named := make([]int, len(d.Seats))
	for seat, voter := range d.Seats {
		if voter.Move == nil {
			continue
		}
		for _, target := range voter.Move.Leave {
			named[target] += d.Weight(seat)
		}
	}
	left, tied := d.mostNamed(named, d.surplus())
	d.emit(&events.BoardingCounted{Named: named, Tied: tied, Left: left})
}
