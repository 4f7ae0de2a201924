// Package bot turns a seat's view into a move. It knows nothing that a person in that seat would not,
// and never looks at which seats are bots.
package bot

import (
	"math/rand/v2"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Move is the bot's move in the open phase, or false if it has none to make. It has no ID yet.
// The same view, strength and seed give the same move.
func Move(v protocol.View, strength protocol.Strength, seed uint64) (protocol.Command, bool) {
	if v.You == nil || v.You.Legal == nil {
		return protocol.Command{}, false
	}
	m := newMind(&v, strength, seed)
	command := protocol.Command{Type: protocol.CommandType(v.Phase), Step: new(v.Step)}
	switch v.Phase {
	case protocol.PhaseChoose:
		command.Actions, command.Swap = m.choose()
	case protocol.PhaseVote:
		command.Expel = m.vote()
	default:
		command.Leave = m.board()
	}
	return command, true
}

// mind is one bot at one step. A bot has no memory beyond the story in its view.
type mind struct {
	*protocol.View
	rules    *ruleset.Ruleset
	me       protocol.Seat
	ability  ruleset.Character
	strength protocol.Strength
	random   *rand.Rand
}

func newMind(v *protocol.View, strength protocol.Strength, seed uint64) *mind {
	const stepShift = 8
	source := rand.NewPCG(seed, uint64(v.Step)<<stepShift|uint64(v.You.Seat))
	// A server of the first release leaves the version out of its views.
	rules, me := ruleset.ByVersion(max(v.RulesVersion, 1)), v.Seats[v.You.Seat]
	return &mind{View: v, rules: rules, me: me, ability: rules.Character(me.Character, me.Spent), strength: strength, random: rand.New(source)}
}

func (m *mind) chance(probability float64) bool { return m.random.Float64() < probability }

// surplus is how many of the living the boat has no seat for.
func (m *mind) surplus() int { return max(len(m.Standing)-m.Rules.BoatSeats, 0) }

// recently counts how often a seat was seen to take an action, in this round and the last.
func (m *mind) recently(seat int, action protocol.Action) int {
	times := 0
	for _, round := range m.Story {
		for i := range round.Happenings {
			if h := &round.Happenings[i]; h.Kind == protocol.HappenedAct && *h.Seat == seat && h.Action == action {
				times++
			}
		}
	}
	return times
}

// namedLastTime is the weight that was cast against a seat in the latest vote.
func (m *mind) namedLastTime(seat int) int {
	weight := 0
	for _, round := range m.Story {
		for i := range round.Happenings {
			if h := &round.Happenings[i]; h.Kind == protocol.HappenedVote {
				weight = h.Named[seat]
			}
		}
	}
	return weight
}

func count(cards []protocol.Card, kind protocol.Card) int {
	total := 0
	for _, card := range cards {
		if card == kind {
			total++
		}
	}
	return total
}
