package bot_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

var strengths = protocol.Strengths

func TestBotsMoveLegallyAndTreatPeopleAsTheyTreatBots(t *testing.T) {
	phrases := map[protocol.Phrase]bool{}
	for number := range uint64(48) {
		gametest.Random(t, number, func(table *gametest.Table) {
			seed, seat := number<<16+uint64(table.Version), table.Version%len(table.Seats)
			strength, player := strengths[number%3], table.Seats[seat].Player
			v := view.For(table.State, 0, nil, player)
			move, moves := bot.Move(v, strength, seed)
			if remark, says := bot.Remark(v, move, seed); says {
				phrases[remark.Phrase] = true
				require.NotEqual(t, player, remark.Player)
			}
			require.Equal(t, table.Playing() && table.Seats[seat].Alive(), moves)
			if !moves {
				return
			}
			_, err := table.Judge(&domain.Request{Order: protocol.Order{Command: move}, By: player})
			require.NoError(t, err, "game %d", number)
			for i := range v.Seats {
				v.Seats[i].Bot = !v.Seats[i].Bot
			}
			again, _ := bot.Move(v, strength, seed)
			require.Equal(t, move, again)
		})
	}
	assert.GreaterOrEqual(t, len(phrases), 10, "%v", phrases)
}

// afterActions is a table of six at its first vote, where all built but seat 5.
func afterActions(t *testing.T, last protocol.Action) *gametest.Table {
	table := gametest.New(t, 0).Create("", protocol.NewTable{
		Settings: protocol.Settings{Preset: protocol.PresetLong}, Seated: slices.Repeat([]protocol.Sitter{{Bot: protocol.Normal}}, 6),
	})
	for seat := range 5 {
		table.Move(seat, protocol.Move{Actions: []protocol.Action{protocol.ActionBuild}})
	}
	table.Move(5, protocol.Move{Actions: []protocol.Action{last}})
	return table
}

func TestBotsAnswerSabotageAndForgiveGathering(t *testing.T) {
	for _, strength := range strengths {
		yes := map[protocol.Action]int{}
		for _, action := range []protocol.Action{protocol.ActionSabotage, protocol.ActionWater} {
			table := afterActions(t, action)
			v := view.For(table.State, 0, nil, table.Seats[0].Player)
			for seed := range uint64(100) {
				move, _ := bot.Move(v, strength, seed)
				if move.Expel != nil {
					assert.Equal(t, 5, *move.Expel)
					yes[action]++
				}
				if remark, _ := bot.Remark(v, move, seed); remark.Phrase == protocol.PhraseSuspect {
					assert.Equal(t, table.Seats[5].Player, remark.Player)
				}
			}
		}
		assert.Greater(t, yes[protocol.ActionSabotage], 30, strength)
		assert.Zero(t, yes[protocol.ActionWater], strength)
	}
}

// The newcomer builds unless a supply has run out, never votes yes and lets the boarding vote pass.
func TestANewcomerAloneWithBotsGetsAFairGame(t *testing.T) {
	const games = 60
	wins, expulsions := 0, 0
	for number := range uint64(games) {
		table := gametest.New(t, number).Create("me", protocol.NewTable{
			Settings: protocol.Settings{Preset: protocol.PresetLong}, Bots: slices.Repeat(strengths[1:2], 4),
		})
		table.Send("me", protocol.Start)
		me, _ := table.SeatOf("me")
		for !table.Finished() {
			playPhase(table, me, number)
		}
		switch table.Seats[me].Status {
		case protocol.Boarded:
			wins++
		case protocol.Expelled:
			expulsions++
		default:
		}
	}
	t.Logf("won %d and was expelled from %d of %d", wins, expulsions, games)
	assert.Greater(t, wins, games*2/3, "the boat seats four of the five")
	assert.Less(t, expulsions, games/5, "no more than a seat's share of the one place too few")
}

func playPhase(table *gametest.Table, newcomer int, seed uint64) {
	step := table.Step
	for _, seat := range table.Living() {
		player := table.Seats[seat]
		switch {
		case seat != newcomer:
			move, _ := bot.Move(view.For(table.State, 0, nil, player.Player), player.Bot, seed)
			table.Must(player.Player, protocol.Order{Command: move})
		case table.Phase == protocol.PhaseBoard:
		case player.Water == 0:
			table.Move(seat, protocol.Move{Actions: []protocol.Action{protocol.ActionWater}})
		case player.Food == 0:
			table.Move(seat, protocol.Move{Actions: []protocol.Action{protocol.ActionFood}})
		default:
			table.Move(seat, protocol.Move{Actions: []protocol.Action{protocol.ActionBuild}})
		}
	}
	if table.Step == step {
		table.Ring()
	}
}

// BenchmarkExpertChoice times the first choice of a contest, which has the most rounds to play out.
func BenchmarkExpertChoice(b *testing.B) {
	for _, seats := range []int{3, 5, 10} {
		table := gametest.New(b, 0).Create("", protocol.NewTable{
			Settings: protocol.Settings{Preset: protocol.PresetContest}, Seated: slices.Repeat([]protocol.Sitter{{Bot: protocol.Expert}}, seats),
		})
		// The athlete has the most choices to compare.
		table.Seats[0].Character = protocol.Athlete
		v := view.For(table.State, 0, nil, table.Seats[0].Player)
		b.Run(strconv.Itoa(seats), func(b *testing.B) {
			for b.Loop() {
				bot.Move(v, protocol.Expert, 1)
			}
		})
	}
}
