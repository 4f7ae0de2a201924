package bot

import (
	"slices"

	"hellapagos/internal/protocol"
)

// remarksPerPhase is about how many remarks a table of bots makes in a phase, whatever its size.
const remarksPerPhase = 0.8

// Remark is a quick phrase about a bot's move, or about a game that is over. It always announces a yes, and says
// something else now and then.
func Remark(v protocol.View, move protocol.Command, seed uint64) (protocol.Command, bool) {
	if v.You == nil || v.Phase == protocol.PhaseLobby || v.You.Legal == nil && v.Phase != protocol.PhaseOver {
		return protocol.Command{}, false
	}
	if move.Expel != nil {
		return Announce(v, move.Expel), true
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
		say.Phrase, say.Player = m.aboutRound()
	case protocol.PhaseBoard:
		say.Phrase = protocol.PhraseSorry
		if slices.Index(v.Standing, v.You.Seat) >= v.Rules.BoatSeats {
			say.Phrase = protocol.PhraseTrustMe
		}
	default:
		say.Phrase = protocol.PhraseGoodGame
	}
	return say, say.Phrase != ""
}

// Announce is the quick phrase that calls for a ballot.
func Announce(v protocol.View, expel *int) protocol.Command {
	switch {
	case expel == nil:
		return protocol.Command{Type: protocol.Say, Phrase: protocol.PhraseVoteNo}
	case timesIn(&v, v.Round, *expel, sabotage) > 0:
		return protocol.Command{Type: protocol.Say, Phrase: protocol.PhraseSuspect, Player: v.Seats[*expel].Player}
	}
	return protocol.Command{Type: protocol.Say, Phrase: protocol.PhraseExpel, Player: v.Seats[*expel].Player}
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

// aboutRound is no call, so the bot stays free to answer one.
func (m *mind) aboutRound() (phrase protocol.Phrase, about string) {
	switch best := m.Standing[0]; {
	case m.recently(m.You.Seat, sabotage) > 0:
		return protocol.PhraseSorry, ""
	case best != m.You.Seat && m.recently(best, build) > 0 && m.chance(0.5):
		return protocol.PhraseThanks, m.Seats[best].Player
	}
	return "", ""
}
