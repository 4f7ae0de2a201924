package view_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func TestALobbyShowsItsCommitmentAndNoNullLists(t *testing.T) {
	table := gametest.New(t, 0).Create("p0", protocol.NewTable{Bots: []protocol.Strength{protocol.Hard}})
	v := view.For(table.State, 1, gametest.Name, "p0")
	assert.Equal(t, deal.Commitment(table.SeedBytes()), v.Commitment)
	assert.Equal(t, []protocol.Seat{
		{Player: "p0", Name: "Name of p0", Status: protocol.Alive, Host: true},
		{Player: "bot-1", Name: "Bot 1", Status: protocol.Alive, Bot: true, Strength: protocol.Hard},
	}, v.Seats)
	text := toJSON(t, v)
	for _, part := range []string{`"island":[]`, `"winners":[]`, `"ending":null`, `"deadline":null`, `"you":{"seat":0}`} {
		assert.Contains(t, text, part)
	}
	assert.NotContains(t, text, table.Seed)
	assert.Nil(t, view.For(table.State, 1, gametest.Name, "").You)
}

func TestThoseWhoMaySeeASecretDo(t *testing.T) {
	lookouts, drifters := 0, 0
	for number := range uint64(16) {
		var foreseen []protocol.Card
		round := 0
		table := gametest.Random(t, number, func(table *gametest.Table) {
			if foreseen != nil && table.Round == round+1 {
				assert.EqualValues(t, foreseen, table.Island)
				lookouts++
			}
			foreseen, round = nil, table.Round
			for seat, player := range table.Seats {
				you := view.Private(table.State, seat)
				assert.Equal(t, player.Move, you.Move)
				if you.NextIsland != nil {
					foreseen = you.NextIsland
				}
				if player.Alive() && player.Character == protocol.Drifter {
					assert.Equal(t, table.Hidden, you.Hidden)
					drifters++
				}
			}
		})
		end := view.Public(table.State, table.Version, gametest.Name)
		assert.Equal(t, table.Seed, end.Seed)
		assert.Equal(t, table.Hidden, end.Hidden)
		assert.True(t, strings.HasSuffix(string(table.Record), `"hash":"`+end.Hash+"\"}\n"))
	}
	assert.Positive(t, min(lookouts, drifters))
}

func TestAViewStaysAsItWasAndTellsOfTwoRoundsAtMost(t *testing.T) {
	for number := range uint64(4) {
		var views []protocol.View
		var texts []string
		gametest.Random(t, number, func(table *gametest.Table) {
			v := view.For(table.State, table.Version, gametest.Name, "p0")
			views, texts = append(views, v), append(texts, toJSON(t, v))
			assert.Len(t, v.Story, min(v.Round, 2))
		})
		for i, v := range views {
			require.Equal(t, texts[i], toJSON(t, v))
		}
	}
}

func TestHistoryShowsOwnMovesUntilAnOpenGameIsOver(t *testing.T) {
	choose := func(action protocol.Action) protocol.Move { return protocol.Move{Actions: []protocol.Action{action}} }
	all := []protocol.SeatMove{
		{Seat: 0, Phase: protocol.PhaseChoose, Move: choose(protocol.ActionSabotage), Replaced: true},
		{Seat: 0, Phase: protocol.PhaseChoose, Move: choose(protocol.ActionBuild)},
		{Seat: 0, Phase: protocol.PhaseVote, Move: protocol.Move{Expel: new(1)}},
		{Seat: 1, Phase: protocol.PhaseVote},
	}
	for record, afterwards := range map[string][]protocol.SeatMove{protocol.RecordOpen: all, protocol.RecordSealed: {}} {
		table := gametest.New(t, 0).Create("", protocol.NewTable{
			Settings: protocol.Settings{Record: record}, Seated: []protocol.Sitter{{Player: "a"}, {Player: "b"}, {Player: "c"}},
		})
		for _, move := range all {
			if move.Phase != table.Phase {
				table.Ring()
			}
			table.Move(move.Seat, move.Move)
		}
		table.Ring()
		firstRound := func(player string) []protocol.SeatMove {
			state, rounds, err := view.Rounds(gametest.ID, table.Log())
			require.NoError(t, err)
			rounds = view.History(state, rounds, player)
			require.Len(t, rounds, 2)
			assert.Equal(t, toJSON(t, table.Story[0].Happenings), toJSON(t, rounds[0].Happenings))
			return rounds[0].Moves
		}
		assert.Equal(t, all[:3], firstRound(table.Seats[0].Player))
		assert.Empty(t, firstRound(""))
		table.Send("", protocol.Abort)
		assert.Equal(t, afterwards, firstRound(""))
	}
}
