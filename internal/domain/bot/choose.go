package bot

import (
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

const water, food, build, sabotage = protocol.ActionWater, protocol.ActionFood, protocol.ActionBuild, protocol.ActionSabotage

func (m *mind) choose() protocol.Move {
	// The drifter has no other ability, so any character is a gain.
	move := protocol.Move{Swap: m.You.Legal.Swap && (m.Strength != protocol.Easy || m.chance(0.3))}
	if move.Swap {
		m.game.swap(m.You.Seat, new(m.game.rules.Character(m.You.Hidden, false)))
	}
	switch m.Strength {
	case protocol.Easy:
		move.Actions = []protocol.Action{m.careless()}
	case protocol.Hard:
		move.Actions = m.byRule(hardHorizon)
	case protocol.Expert:
		move.Actions = m.byRule(hardHorizon)
		return m.lookAhead(move)
	default:
		move.Actions = m.byRule(normalHorizon)
		// Now and then it stocks up when it need not.
		if gather := m.scarcer(); m.chance(0.08) && len(m.You.Legal.Fatal) == 0 && count(m.Island, protocol.Card(gather)) > 0 {
			move.Actions = []protocol.Action{gather}
		}
	}
	return move
}

func (m *mind) byRule(horizon float64) []protocol.Action {
	chosen := m.game.choices(horizon)[m.You.Seat]
	if chosen.second != "" && m.You.Legal.MaxActions > 1 {
		return []protocol.Action{chosen.first, chosen.second}
	}
	return []protocol.Action{chosen.first}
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

func (m *mind) scarcer() protocol.Action { return ruleset.MissedChoice(m.me.water, m.me.food) }
