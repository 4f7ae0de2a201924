package replay_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/replay"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func moments(t *testing.T, table *gametest.Table, eye replay.Viewpoint) []replay.Moment {
	all, err := replay.Moments(gametest.ID, table.Log(), eye, gametest.Name)
	require.NoError(t, err)
	return all
}

func TestAReplayHasEachPhaseAndEndsAsTheGameDid(t *testing.T) {
	for number := range uint64(8) {
		table := gametest.Random(t, number, nil)
		sent, shown := 0, 0
		for _, request := range table.Accepted {
			if request.By != "" && request.Step != nil {
				sent++
			}
		}
		for _, moment := range moments(t, table, replay.Everything) {
			shown += len(moment.Moves)
			assert.NotEmpty(t, moment.View.Deck)
		}
		assert.Equal(t, sent, shown)

		mine := moments(t, table, 1)
		for i, moment := range mine[:len(mine)-1] {
			assert.Equal(t, i+1, moment.View.Step)
			assert.Equal(t, moment.View.Seats[1].Moved, len(moment.Moves) > 0)
			for _, move := range moment.Moves {
				assert.Equal(t, 1, move.Seat)
			}
		}
		end := view.For(table.State, table.Version, gametest.Name, table.Seats[1].Player)
		assert.JSONEq(t, toJSON(t, end), toJSON(t, mine[len(mine)-1].View))

		for _, moment := range moments(t, table, replay.Spectator) {
			assert.Empty(t, moment.Moves)
			assert.Nil(t, moment.View.You)
		}
		record, err := replay.Export(gametest.ID, table.Log())
		require.NoError(t, err)
		assert.Equal(t, string(table.Record), string(record))
	}
}

func TestASealedTablesBallotsAreInNoReplay(t *testing.T) {
	for number := uint64(9); number < 13; number++ {
		table := gametest.Random(t, number, nil)
		require.True(t, table.Sealed())
		for _, eye := range []replay.Viewpoint{replay.Everything, replay.Caster, 0} {
			assert.NotRegexp(t, `"expel"|"leave":\[|"replaced"`, toJSON(t, moments(t, table, eye)))
		}
	}
}

func TestOnlyTheCasterFollowsARunningGameAndOnlyItsClosedPhases(t *testing.T) {
	table := gametest.New(t, 0)
	code := func(eye replay.Viewpoint) protocol.Code {
		_, err := replay.Moments(gametest.ID, table.Log(), eye, nil)
		return protocol.CodeOf(err)
	}
	assert.Equal(t, protocol.NotFound, code(replay.Caster))
	table.Create("", protocol.NewTable{Seated: []protocol.Sitter{{Player: "a"}, {Player: "b"}, {Player: "c"}}})
	table.Move(0, protocol.Move{Actions: []protocol.Action{protocol.ActionBuild}})
	table.Ring()
	table.Move(0, protocol.Move{Expel: new(1)})
	for _, eye := range []replay.Viewpoint{replay.Everything, replay.Spectator, 0} {
		assert.Equal(t, protocol.NotOver, code(eye))
	}
	_, err := replay.Export(gametest.ID, table.Log())
	assert.Equal(t, protocol.NotOver, protocol.CodeOf(err))

	feed := moments(t, table, replay.Caster)
	require.Len(t, feed, 1)
	assert.Len(t, feed[0].Moves, 1)
	assert.Equal(t, table.Now, feed[0].At)
	assert.NotRegexp(t, `"expel"|"hidden"|"deck":\[|"seed"`, toJSON(t, feed))

	table.Send("", protocol.Abort)
	assert.Equal(t, protocol.Malformed, code(3))
}

func toJSON(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}
