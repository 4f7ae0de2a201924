package bot

import (
	"cmp"
	"slices"

	"hellapagos/internal/protocol"
)

// vote names a seat to expel, or is nil for no.
func (m *mind) vote() *int {
	motion := m.game.motion(&m.heard)
	m.noteCauses(&motion)
	var ballot *int
	if motion.backers.has(m.You.Seat) {
		ballot = &motion.target
	}
	switch m.Strength {
	case protocol.Easy:
		return m.fickle(ballot)
	case protocol.Hard:
		return ballot
	case protocol.Expert:
		// With no motion, its ballot would be the only yes.
		if motion.backers == 0 {
			return nil
		}
		return m.lookAhead(protocol.Move{Expel: ballot}).Expel
	}
	if m.chance(0.9) {
		return ballot
	}
	return nil
}

// fickle is the easy bot's ballot: the hard bot's half the time, and now and then a grumble at a crowded table.
func (m *mind) fickle(hard *int) *int {
	switch crowded := len(m.Standing) > m.Rules.BoatSeats && m.Round > 1; {
	case hard != nil && m.chance(0.5):
		return hard
	case crowded && m.chance(0.1):
		return &m.blamed()[0]
	}
	return nil
}

func (m *mind) board() []int { return m.blamed()[:m.You.Legal.Leave] }

// blamed orders the other living players, the one that the bot would most like gone first.
func (m *mind) blamed() []int {
	others := lowest(m.Standing, m.You.Seat)
	blame, grudges := make([]float64, len(m.Seats)), m.grudges()
	for _, seat := range others {
		blame[seat] = float64(-m.Seats[seat].Built)
		if !m.game.forgivable(&m.game.players[seat], 0) {
			blame[seat] += float64(2 * m.recently(seat, sabotage))
		}
		switch m.Strength {
		case protocol.Easy:
			blame[seat] += 3 * m.random.Float64()
		case protocol.Hard, protocol.Expert:
			blame[seat] += grudges[seat]
		default:
			blame[seat] += m.random.Float64()
		}
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(blame[b], blame[a]) })
	return others
}
