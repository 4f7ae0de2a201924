package domain_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func TestAMoveMustFitItsStepAndPhase(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	choice := table.MoveRequest(0, build).Order
	refused(t, protocol.NotSeated, table, "stranger", choice)
	refused(t, protocol.Malformed, table, "p0", order(protocol.Command{Type: protocol.Choose, Actions: build.Actions}))
	refused(t, protocol.IllegalMove, table, "p0", order(protocol.Command{Type: protocol.Vote, Step: new(1)}))
	refused(t, protocol.StaleStep, table, "p0", order(protocol.Command{Type: protocol.Vote, Step: new(2)}))
	table.Ring()
	refused(t, protocol.StaleStep, table, "p0", choice)
	for _, target := range []int{-1, 0, 3} {
		refused(t, protocol.IllegalMove, table, table.Seats[0].Player, table.MoveRequest(0, protocol.Move{Expel: &target}).Order)
	}
}

func TestTheLastMoveCountsAndTheDeadlineStays(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	deadline := table.Deadline
	table.Now = table.Now.Add(1e9)
	for _, move := range []protocol.Move{water, water, build} {
		assert.Equal(t, []events.Event{&events.Moved{Seat: 0, Move: move}}, table.Move(0, move))
	}
	assert.Equal(t, deadline, table.Deadline)
	table.Move(1, water)
	assert.Equal(t, []events.Closer{events.ByMove}, closers(table.Move(2, water)))
	assert.Equal(t, 1, table.Seats[0].Built)

	table.Send("", protocol.Abort)
	var result protocol.Result
	require.NoError(t, json.Unmarshal(table.Result(), &result))
	assert.Equal(t, protocol.Aborted, result.Ending)
	assert.Equal(t, protocol.SeatResult{Player: table.Seats[0].Player, Character: table.Seats[0].Character, Status: protocol.Left, Built: 1, Rounds: 1, Moves: 1}, result.Seats[0])
}

// The warnings are held against what then happens, when everybody else goes for the same cards.
func TestWarningsOfDeathAreTrue(t *testing.T) {
	warned := map[string]int{}
	for number := range uint64(96) {
		step := 0
		gametest.Random(t, number, func(table *gametest.Table) {
			if table.Phase != protocol.PhaseChoose || table.Step == step {
				return
			}
			step = table.Step
			seat := table.Living()[int(number)%len(table.Living())]
			legal := table.Legal(seat)
			for _, action := range legal.Actions[:3] {
				fatal, risky := slices.Contains(legal.Fatal, action), slices.Contains(legal.Risky, action)
				assert.Equal(t, fatal, dies(t, table.State, seat, action, protocol.ActionSabotage), "game %d, alone", number)
				if dies(t, table.State, seat, action, action) && !fatal {
					assert.True(t, risky, "game %d, in a crowd", number)
					warned["risky"]++
				} else if fatal {
					warned["fatal"]++
				}
			}
		})
	}
	assert.Len(t, warned, 2, "both kinds of warning were tried")
}

func dies(t *testing.T, from *domain.State, seat int, mine, theirs protocol.Action) bool {
	state := *from
	state.Seats, state.Story = slices.Clone(from.Seats), []protocol.Round{{}}
	state.OnLine(nil)
	for i := range state.Seats {
		state.Seats[i].Away = false
	}
	for state.Round == from.Round && (state.Phase == protocol.PhaseChoose || state.Phase == protocol.PhaseVote) {
		moves := make([]*protocol.Move, len(state.Seats))
		for _, other := range state.Living() {
			moves[other] = &protocol.Move{Actions: []protocol.Action{theirs}}
		}
		moves[seat].Actions[0] = mine
		require.NoError(t, state.PlayPhase(moves))
	}
	return state.Seats[seat].Status == protocol.Dead
}
