package bot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/protocol"
)

// leftBehindAfter is whom a hard bot in seat 0 names at the boat, after rounds in each of which one ballot named a
// seat. Seat 1 has built most and seat 4 least. Each view tells of one round only, so the bot has to remember.
func leftBehindAfter(targets ...int) []int {
	hard, all := bot.Bot{Strength: protocol.Hard}, []int{0, 1, 2, 3, 4}
	v := protocol.View{
		RulesVersion: 2, Phase: protocol.PhaseBoard, Order: all, Standing: all,
		Seats: []protocol.Seat{{Built: 5}, {Built: 5}, {Built: 4}, {Built: 4}, {Built: 3}},
		You:   &protocol.You{Legal: &protocol.Legal{Leave: 1}},
	}
	var move protocol.Command
	for i, target := range targets {
		named := make([]int, len(all))
		named[target] = 1
		v.Story = []protocol.Round{{Round: i + 1, Happenings: []protocol.Happening{{Kind: protocol.HappenedVote, Named: named}}}}
		move, _ = hard.Move(v, 1)
	}
	return move.Leave
}

func TestAHardBotWorksOutWhoVotedAgainstIt(t *testing.T) {
	assert.Equal(t, []int{4}, leftBehindAfter(0), "one ballot could be anyone's")
	assert.Equal(t, []int{1}, leftBehindAfter(0, 2, 3, 4, 0), "only seat 1 can have cast them all")
}

func TestOnePlayersBallotsTurnAHardBotAgainstNobodyElse(t *testing.T) {
	// Seat 1 casts every run of five ballots. Left alone, the bot names seat 4.
	for run := range 4 * 4 * 4 * 4 * 4 {
		var targets []int
		for i := range 5 {
			targets = append(targets, []int{0, 2, 3, 4}[run>>(2*i)%4])
		}
		assert.Subset(t, []int{1, 4}, leftBehindAfter(targets...), "%v", targets)
	}
}
