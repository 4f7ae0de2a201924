package bot

import (
	"slices"

	"hellapagos/internal/protocol"
)

// remarksPerPhase is about how many remarks a table of bots makes in a phase, whatever its size.
const remarksPerPhase = 0.8

// Remark is a quick phrase that a bot says now and then about its move, or about a game that is over.
func Remark(v protocol.View, move protocol.Command, seed uint64) (protocol.Command, bool) {
	if v.You == nil || v.Phase == protocol.PhaseLobby || v.You.Legal == nil && v.Phase != protocol.PhaseOver {
		return protocol.Command{}, false
	}
	m := new(Bot).mind(&v, ^seed)
	if !m.chance(remarksPerPhase / float64(len(v.Seats))) {
		return protocol.Command{}, false
	}
	say := protocol.Command{Type: protocol.Say}
	switch v.Phase {
	case protocol.PhaseChoose:
		say.Phrase = m.aboutChoice(move.Actions)
	case protocol.PhaseVote:
		say.Phrase, say.Player = m.aboutBallot(move.Expel)
	case protocol.PhaseBoard:
		say.Phrase = protocol.PhraseSorry
		if slices.Index(v.Standing, v.You.Seat) >= v.Rules.BoatSeats {
			say.Phrase = protocol.PhraseTrustMe
		}
	default:
		say.Phrase = protocol.PhraseGoodGame
	}
	return say, true
}

func (m *mind) aboutChoice(actions []protocol.Action) protocol.Phrase {
	switch {
	case m.Round == 1 && m.chance(0.5):
		return protocol.PhraseHello
	case actions[0] == protocol.ActionWater:
		return protocol.PhraseNeedWater
	case actions[0] == protocol.ActionFood:
		return protocol.PhraseNeedFood
	case actions[0] == protocol.ActionSabotage:
		return protocol.PhraseTrustMe
	}
	return protocol.PhraseBuild
}

func (m *mind) aboutBallot(expel *int) (phrase protocol.Phrase, about string) {
	best := m.Standing[0]
	switch {
	case m.recently(m.You.Seat, protocol.ActionSabotage) > 0:
		return protocol.PhraseSorry, ""
	case expel != nil && m.recently(*expel, protocol.ActionSabotage) > 0:
		return protocol.PhraseSuspect, m.Seats[*expel].Player
	case expel != nil:
		return protocol.PhraseExpel, m.Seats[*expel].Player
	case best != m.You.Seat && m.recently(best, protocol.ActionBuild) > 0 && m.chance(0.5):
		return protocol.PhraseThanks, m.Seats[best].Player
	}
	return protocol.PhraseVoteNo, ""
}
