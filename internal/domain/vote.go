package domain

import "hellapagos/internal/events"

func (s *State) checkBallot(voter int, expel *int) error {
	if expel == nil {
		return nil
	}
	return s.checkTarget(voter, *expel)
}

// countVote expels the most named player if yes outweighs no. A missed ballot is a no.
func (d *draft) countVote() {
	counted := &events.VoteCounted{Named: make([]int, len(d.Seats))}
	for _, seat := range d.Living() {
		voter := &d.Seats[seat]
		if voter.Move == nil || voter.Move.Expel == nil {
			counted.No += d.Weight(seat)
			continue
		}
		counted.Yes += d.Weight(seat)
		counted.Named[*voter.Move.Expel] += d.Weight(seat)
	}
	if counted.Yes > counted.No {
		picked, tied := d.mostNamed(counted.Named, 1)
		counted.Picked, counted.Tied = &picked[0], tied
		if character := d.Ability(&d.Seats[picked[0]]); character.Immune {
			counted.Ability = character.ID
		}
	}
	d.emit(counted)
}
