package bot

import (
	"cmp"
	"slices"

	"hellapagos/internal/protocol"
)

// vote names a seat to expel, or is nil for no.
func (m *mind) vote() *int {
	blamed := m.blamed()
	worst := blamed[0]
	saboteur := slices.IndexFunc(blamed, func(seat int) bool { return !m.forgivable(seat, 0) })
	if saboteur >= 0 {
		worst = blamed[saboteur]
	}
	// Nobody is blamed for a first round's gathering, and nobody need go while all fit.
	crowded := m.surplus() > 0 && m.Round > 1
	var yes bool
	switch m.Strength {
	case protocol.Easy:
		yes = saboteur >= 0 && m.chance(0.5) || crowded && m.chance(0.15)
	case protocol.Hard, protocol.Expert:
		// An expulsion costs the boat a builder, and a yes adds to the weight against whoever another player names.
		yes = saboteur >= 0
	default:
		yes = saboteur >= 0 && m.chance(0.9) || crowded && m.boatIsNear() && m.me.Built-m.Seats[worst].Built > 1 && m.chance(0.7)
	}
	if !yes {
		return nil
	}
	return &worst
}

// boatIsNear says that the boat would soon be finished even with one builder fewer.
func (m *mind) boatIsNear() bool { return m.Rules.BoatWood-m.Wood < len(m.Standing) }

// forgivable says that bots overlook a seat's recent sabotage, and so much more. Where sabotage salvages
// supplies, they take one in two rounds for hunger.
func (m *mind) forgivable(seat, more int) bool {
	return m.recently(seat, sabotage)+more <= min(m.rules.Salvage, 1)
}

func (m *mind) board() []int { return m.blamed()[:m.You.Legal.Leave] }

// blamed orders the other living players, the one that the bot would most like gone first.
func (m *mind) blamed() []int {
	others := slices.DeleteFunc(slices.Clone(m.Standing), func(seat int) bool { return seat == m.You.Seat })
	slices.Reverse(others)
	blame, grudges := make([]float64, len(m.Seats)), m.grudges()
	for _, seat := range others {
		blame[seat] = float64(-m.Seats[seat].Built)
		if !m.forgivable(seat, 0) {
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
