// Package bot turns a seat's views into moves. It knows nothing that a person in that seat would not,
// and never looks at which seats are bots.
package bot

import (
	"math/rand/v2"

	"hellapagos/internal/protocol"
)

// Bot plays one seat of one game. It is a plain value, so a copy can think on another goroutine.
type Bot struct {
	Strength protocol.Strength
	memory   memory
	// heard is what was said in the vote at heardStep.
	heard     calls
	heardStep int
}

// Move is the move of a bot that remembers nothing beyond this view.
func Move(v protocol.View, strength protocol.Strength, seed uint64) (protocol.Command, bool) {
	return (&Bot{Strength: strength}).Move(v, seed)
}

// Move is the bot's move in the open phase, or false if it has none to make. It has no ID yet.
// The same views, calls and seeds give the same moves. Only an expert's choice or ballot takes long.
func (b *Bot) Move(v protocol.View, seed uint64) (protocol.Command, bool) {
	if v.You == nil || v.You.Legal == nil {
		return protocol.Command{}, false
	}
	if b.heardStep != v.Step {
		b.heard = calls{}
	}
	m := b.mind(&v, seed)
	m.rememberVotes()
	var move protocol.Move
	switch v.Phase {
	case protocol.PhaseChoose:
		move = m.choose()
	case protocol.PhaseVote:
		move.Expel = m.vote()
	default:
		move.Leave = m.board()
	}
	return protocol.Command{
		Type: protocol.CommandType(v.Phase), Step: new(v.Step), Actions: move.Actions, Swap: move.Swap, Expel: move.Expel, Leave: move.Leave,
	}, true
}

// Hear takes in a call, which replaces its speaker's last. The bot's next Move at that step weighs it.
func (b *Bot) Hear(call protocol.Call) {
	step, speaker, expel := call.Step, call.Speaker, call.Expel
	if b.heardStep != step {
		b.heard, b.heardStep = calls{}, step
	}
	b.heard.no &^= only(speaker)
	for seat := range b.heard.against {
		b.heard.against[seat] &^= only(speaker)
	}
	if expel == nil {
		b.heard.no |= only(speaker)
	} else if *expel != speaker {
		b.heard.against[*expel] |= only(speaker)
	}
}

// mind is one bot at one step.
type mind struct {
	*protocol.View
	*Bot
	game   *model
	me     *castaway
	random *rand.Rand
}

func (b *Bot) mind(v *protocol.View, seed uint64) *mind {
	const stepShift = 8
	random := rand.New(rand.NewPCG(seed, uint64(v.Step)<<stepShift|uint64(v.You.Seat)))
	game := newModel(v, random)
	return &mind{View: v, Bot: b, game: game, me: &game.players[v.You.Seat], random: random}
}

func (m *mind) chance(probability float64) bool { return m.random.Float64() < probability }

// recently counts how often a seat was seen to take an action, in this round and the last.
func (m *mind) recently(seat int, action protocol.Action) int {
	return timesIn(m.View, m.Round, seat, action) + timesIn(m.View, m.Round-1, seat, action)
}

func timesIn(v *protocol.View, round, seat int, action protocol.Action) (times int) {
	for _, told := range v.Story {
		for i := range told.Happenings {
			if h := &told.Happenings[i]; told.Round == round && h.Kind == protocol.HappenedAct && *h.Seat == seat && h.Action == action {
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
