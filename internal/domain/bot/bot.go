// Package bot turns a seat's views into moves. It knows nothing that a person in that seat would not,
// and never looks at which seats are bots.
package bot

import (
	"math/rand/v2"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Bot plays one seat of one game. It is a plain value, so a copy can think on another goroutine.
type Bot struct {
	Strength protocol.Strength
	memory   memory
}

// Move is the move of a bot that remembers nothing beyond this view.
func Move(v protocol.View, strength protocol.Strength, seed uint64) (protocol.Command, bool) {
	return (&Bot{Strength: strength}).Move(v, seed)
}

// Move is the bot's move in the open phase, or false if it has none to make. It has no ID yet.
// The same views and seeds give the same moves. Only an expert's choice of action takes long.
func (b *Bot) Move(v protocol.View, seed uint64) (protocol.Command, bool) {
	if v.You == nil || v.You.Legal == nil {
		return protocol.Command{}, false
	}
	m := b.mind(&v, seed)
	m.rememberVotes()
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

// mind is one bot at one step.
type mind struct {
	*protocol.View
	*Bot
	rules   *ruleset.Ruleset
	me      protocol.Seat
	ability ruleset.Character
	random  *rand.Rand
}

func (b *Bot) mind(v *protocol.View, seed uint64) *mind {
	const stepShift = 8
	source := rand.NewPCG(seed, uint64(v.Step)<<stepShift|uint64(v.You.Seat))
	m := &mind{View: v, Bot: b, rules: ruleset.ByVersion(v.RulesVersion), me: v.Seats[v.You.Seat], random: rand.New(source)}
	m.ability = m.abilityOf(v.You.Seat)
	return m
}

func (m *mind) abilityOf(seat int) ruleset.Character {
	return m.rules.Character(m.Seats[seat].Character, m.Seats[seat].Spent)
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

func count(cards []protocol.Card, kind protocol.Card) int {
	total := 0
	for _, card := range cards {
		if card == kind {
			total++
		}
	}
	return total
}
