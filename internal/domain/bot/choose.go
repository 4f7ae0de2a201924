package bot

import (
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

const water, food, build, sabotage = protocol.ActionWater, protocol.ActionFood, protocol.ActionBuild, protocol.ActionSabotage

func (m *mind) choose() (actions []protocol.Action, swap bool) {
	// The drifter has no other ability, so any character is a gain.
	swap = m.You.Legal.Swap && (m.Strength != protocol.Easy || m.chance(0.3))
	if swap {
		m.ability = m.rules.Character(m.You.Hidden, false)
		m.me.Water += m.ability.WaterChange(m.me.Water)
	}
	switch m.Strength {
	case protocol.Easy:
		return []protocol.Action{m.careless()}, swap
	case protocol.Expert:
		return m.lookAhead(), swap
	case protocol.Normal:
		// Now and then it stocks up when it need not.
		if gather := m.scarcer(); m.chance(0.08) && len(m.You.Legal.Fatal) == 0 && count(m.Island, protocol.Card(gather)) > 0 {
			return []protocol.Action{gather}, swap
		}
	case protocol.Hard:
	}
	return m.newRollout().byRule(), swap
}

// careless is the easy bot's choice. It means well, and does not look ahead.
func (m *mind) careless() protocol.Action {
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

func (m *mind) scarcer() protocol.Action { return ruleset.MissedChoice(m.me.Water, m.me.Food) }
