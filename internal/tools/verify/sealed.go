package verify

import (
	"math/bits"
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/protocol"
)

// A sealed record has totals in place of ballots. Any legal ballots with those totals have the same
// outcome as the real ones, so the game is played on with some. If there are none, the totals are false.

// standInBallots finds legal ballots, by seat, that put the given weight against each seat.
func standInBallots(state *domain.State, missed, named []int) ([]*protocol.Move, bool) {
	seats := len(state.Seats)
	if len(named) != seats || slices.Min(named) < 0 || slices.Max(named) > seats+1 {
		return nil, false
	}
	voters := slices.DeleteFunc(state.Living(), func(seat int) bool { return slices.Contains(missed, seat) })
	// A "no" is a ballot that names one more candidate, who is given all the weight that is left over.
	s := search{state: state, each: 1, room: append(slices.Clone(named), 0), picks: make([]uint, seats)}
	if state.Phase == protocol.PhaseBoard {
		s.each = len(state.Living()) - state.Rules.BoatSeats
	}
	for _, voter := range voters {
		s.room[seats] += s.each * state.Weight(voter)
	}
	for _, weight := range named {
		s.room[seats] -= weight
	}
	if spare := s.room[seats]; spare < 0 || spare > 0 && state.Phase == protocol.PhaseBoard || !s.fill(voters) {
		return nil, false
	}
	moves := make([]*protocol.Move, seats)
	for _, voter := range voters {
		moves[voter] = s.ballot(voter)
	}
	return moves, true
}

// search matches voters to candidates.
type search struct {
	state *domain.State
	// each is how many candidates a ballot names, and room is the weight that each candidate still lacks.
	each int
	room []int
	// picks has, by voter, a bit for each candidate.
	picks []uint
	// plain are the voters whose ballots weigh 1.
	plain []int
}

// fill tries each ballot of the elder's, if there is one, and matches the others to what is left.
func (s *search) fill(voters []int) bool {
	elder := slices.IndexFunc(voters, func(voter int) bool { return s.state.Weight(voter) > 1 })
	if elder < 0 {
		s.plain = voters
		return s.match()
	}
	s.plain = slices.Concat(voters[:elder], voters[elder+1:])
	elder, room := voters[elder], s.room
	for picks := range uint(1) << len(room) {
		if bits.OnesCount(picks) != s.each || picks>>elder&1 == 1 {
			continue
		}
		s.room = slices.Clone(room)
		for candidate := range s.room {
			s.room[candidate] -= int(picks>>candidate&1) * s.state.Weight(elder)
		}
		clear(s.picks)
		s.picks[elder] = picks
		if slices.Min(s.room) >= 0 && s.match() {
			return true
		}
	}
	return false
}

func (s *search) match() bool {
	for _, voter := range s.plain {
		for range s.each {
			if !s.augment(voter, new(uint)) {
				return false
			}
		}
	}
	return true
}

// augment gives a voter one more candidate, if need be by moving other voters on.
func (s *search) augment(voter int, tried *uint) bool {
	for candidate := range s.room {
		bit := uint(1) << candidate
		if candidate == voter || (s.picks[voter]|*tried)&bit != 0 {
			continue
		}
		*tried |= bit
		if s.makeRoom(candidate, tried) {
			s.picks[voter] |= bit
			return true
		}
	}
	return false
}

func (s *search) makeRoom(candidate int, tried *uint) bool {
	if s.room[candidate] > 0 {
		s.room[candidate]--
		return true
	}
	for _, other := range s.plain {
		if s.picks[other]>>candidate&1 == 1 && s.augment(other, tried) {
			s.picks[other] &^= 1 << candidate
			return true
		}
	}
	return false
}

func (s *search) ballot(voter int) *protocol.Move {
	move := &protocol.Move{}
	for candidate := range s.state.Seats {
		switch {
		case s.picks[voter]>>candidate&1 == 0:
		case s.state.Phase == protocol.PhaseBoard:
			move.Leave = append(move.Leave, candidate)
		default:
			move.Expel = &candidate
		}
	}
	return move
}
