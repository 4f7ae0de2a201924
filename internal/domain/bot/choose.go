package bot

import (
	"slices"

	"hellapagos/internal/protocol"
)

func (m *mind) choose() (actions []protocol.Action, swap bool) {
	// The drifter has no other ability, so any character is a gain.
	swap = m.You.Legal.Swap && (m.strength != protocol.Easy || m.chance(0.3))
	if swap {
		m.ability = m.rules.Character(m.You.Hidden, false)
	}
	switch m.strength {
	case protocol.Easy:
		return []protocol.Action{m.whim()}, swap
	case protocol.Hard:
		return m.plan(), swap
	default:
		return m.ruleOfThumb(), swap
	}
}

// whim is the easy bot's choice. It means well, and does not look ahead.
func (m *mind) whim() protocol.Action {
	switch {
	case m.Wood > 0 && m.chance(0.03):
		return protocol.ActionSabotage
	case m.chance(0.62):
		return protocol.ActionBuild
	case m.chance(0.6):
		return m.scarcer()
	case m.chance(0.5):
		return protocol.ActionWater
	}
	return protocol.ActionFood
}

// ruleOfThumb is the normal bot's choice: build unless supplies run low, and never die needlessly.
func (m *mind) ruleOfThumb() []protocol.Action {
	action, least := protocol.ActionBuild, min(m.me.Water, m.me.Food)
	lastPush := m.Round > 1 && m.Rules.BoatWood-m.Wood <= len(m.Standing)
	if !lastPush && (least == 0 || least == 1 && m.chance(0.5) || m.chance(0.1)) {
		if gather := m.scarcer(); m.cardChance(gather) > 0 {
			action = gather
		}
	}
	if legal := m.You.Legal; slices.Contains(legal.Fatal, action) {
		for _, other := range []protocol.Action{m.scarcer(), protocol.ActionWater, protocol.ActionFood} {
			if !slices.Contains(legal.Fatal, other) {
				action = other
				break
			}
		}
	}
	if m.You.Legal.MaxActions > 1 && (action != protocol.ActionBuild || m.chance(0.3)) {
		return []protocol.Action{action, protocol.ActionBuild}
	}
	return []protocol.Action{action}
}

func (m *mind) scarcer() protocol.Action {
	if m.me.Water < m.me.Food {
		return protocol.ActionWater
	}
	return protocol.ActionFood
}

// cardChance guesses whether a water or food card is left on the bot's turn, from who goes first and what they hold.
func (m *mind) cardChance(gather protocol.Action) float64 {
	cards := count(m.Island, protocol.Card(gather))
	if cards == 0 {
		return 0
	}
	// taken[n] is the chance that n of the cards are gone, while one is left.
	taken := make([]float64, cards)
	taken[0] = 1
	for _, seat := range m.Order[:slices.Index(m.Order, m.You.Seat)] {
		held := m.Seats[seat].Food
		if gather == protocol.ActionWater {
			held = m.Seats[seat].Water
		}
		wants := 0.6 / float64(1+held)
		for n := cards - 1; n > 0; n-- {
			taken[n] = taken[n]*(1-wants) + taken[n-1]*wants
		}
		taken[0] *= 1 - wants
	}
	left := 0.0
	for _, chance := range taken {
		left += chance
	}
	return left
}
