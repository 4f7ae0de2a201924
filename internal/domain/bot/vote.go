package bot

import (
	"cmp"
	"slices"

	"hellapagos/internal/protocol"
)

// vote names a seat to expel, or is nil for no.
func (m *mind) vote() *int {
	worst := m.blamed()[0]
	sabotaged := m.recently(worst, protocol.ActionSabotage) > 0
	behind := m.me.Built - m.Seats[worst].Built
	// Nobody is blamed for a first round's gathering, and nobody need go while all fit.
	crowded := m.surplus() > 0 && m.Round > 1
	var yes bool
	switch m.strength {
	case protocol.Easy:
		yes = sabotaged && m.chance(0.5) || crowded && m.chance(0.15)
	case protocol.Hard:
		// A yes adds to the weight against whoever is most named, so it is only for a bot that is safe itself.
		yes = sabotaged || crowded && behind > 0 && m.boatIsNear()
	default:
		yes = sabotaged && m.chance(0.9) || crowded && behind > 1 && m.chance(0.7)
	}
	if !yes {
		return nil
	}
	return &worst
}

// boatIsNear says that the boat would soon be finished even with one builder fewer.
func (m *mind) boatIsNear() bool { return m.Rules.BoatWood-m.Wood < len(m.Standing) }

func (m *mind) board() []int { return m.blamed()[:m.You.Legal.Leave] }

// blamed orders the other living players, the one that the bot would most like gone first.
func (m *mind) blamed() []int {
	others := slices.DeleteFunc(slices.Clone(m.Standing), func(seat int) bool { return seat == m.You.Seat })
	slices.Reverse(others)
	blame := make([]float64, len(m.Seats))
	for _, seat := range others {
		blame[seat] = float64(2*m.recently(seat, protocol.ActionSabotage) - m.Seats[seat].Built)
		switch m.strength {
		case protocol.Easy:
			blame[seat] += 3 * m.random.Float64()
		case protocol.Hard:
			// It joins the others, so that its ballot is not wasted.
			blame[seat] += 0.3 * float64(m.namedLastTime(seat))
		default:
			blame[seat] += m.random.Float64()
		}
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(blame[b], blame[a]) })
	return others
}
