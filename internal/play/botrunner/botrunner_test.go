package botrunner_test

import (
	"encoding/json"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/botrunner"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

// botTable is a table of four bots, and the moves that a runner has posted for them.
type botTable struct {
	*gametest.Table
	runner *botrunner.Runner
	posted chan bus.Command
}

func newBotTable(t *testing.T, strength protocol.Strength, expertsAtOnce int) *botTable {
	table := &botTable{posted: make(chan bus.Command, 100), Table: gametest.New(t, 1).Create("", protocol.NewTable{
		Settings: protocol.Settings{Preset: protocol.PresetContest}, Seated: slices.Repeat([]protocol.Sitter{{Bot: strength}}, 4),
	})}
	post := func(command bus.Command) error {
		table.posted <- command
		return nil
	}
	table.runner = botrunner.New(post, nil, nil, botrunner.NewExperts(expertsAtOnce), slog.New(slog.DiscardHandler))
	return table
}

func (b *botTable) observe() {
	b.runner.Observe(coordinator.Change{Fold: &decider.Fold{State: b.State, Version: b.Version}})
}

// playPhase applies a move of each living bot, and gives them by seat.
func (b *botTable) playPhase(t *testing.T) map[int]protocol.Command {
	moves := map[int]protocol.Command{}
	b.observe()
	for range b.Living() {
		command := <-b.posted
		var order protocol.Order
		require.NoError(t, json.Unmarshal(command.Body, &order))
		seat, _ := b.SeatOf(command.By)
		moves[seat] = order.Command
		b.Must(command.By, order)
	}
	return moves
}

func TestABotWhoseStrategyPanicsTakesTheDefaultMove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newBotTable(t, protocol.Expert, 1)
		table.Seats[2].Water, table.Seats[3].Food = 1, 0
		// An action by no seat is something that every strategy trips over.
		table.Story[0].Happenings = append(table.Story[0].Happenings, protocol.Happening{Kind: protocol.HappenedAct})
		choices := table.playPhase(t)
		assert.Equal(t, []protocol.Action{protocol.ActionWater}, choices[2].Actions)
		assert.Equal(t, []protocol.Action{protocol.ActionFood}, choices[3].Actions)
		for _, ballot := range table.playPhase(t) {
			assert.Nil(t, ballot.Expel)
		}
		assert.Equal(t, 2, table.Round)
	})
}

func TestExpertsFinishAGameWithoutWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table, began := newBotTable(t, protocol.Expert, 1), time.Now()
		for !table.Finished() {
			table.playPhase(t)
		}
		assert.Zero(t, time.Since(began))
	})
}

func TestAnExpertWithNoTurnToThinkHoldsNobodyUpAndStillMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table, began := newBotTable(t, protocol.Expert, 0), time.Now()
		table.observe()
		assert.Zero(t, time.Since(began), "the partition waited for an expert")
		table.playPhase(t)
		assert.Equal(t, protocol.PhaseVote, table.Phase)
		assert.Equal(t, 2*time.Second, time.Since(began))
	})
}
