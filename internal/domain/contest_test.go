package domain_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
	"hellapagos/internal/tools/verify"
)

var contest = protocol.Settings{Preset: protocol.PresetContest}

func TestTheContestsBoatSeatsHalfTheTable(t *testing.T) {
	for seats, want := range map[int][2]int{3: {12, 2}, 5: {20, 3}, 6: {24, 3}, 10: {40, 5}} {
		rules := ruleset.ForPreset(contest.Preset).Table(contest, seats)
		assert.Equal(t, want, [2]int{rules.BoatWood, rules.BoatSeats})
	}
}

func TestALobbyTakesTheRulesetOfItsPreset(t *testing.T) {
	table := gametest.New(t, 1).Create("host", protocol.NewTable{Bots: []protocol.Strength{protocol.Hard, protocol.Easy}})
	for _, preset := range []string{protocol.PresetContest, protocol.PresetLong, protocol.PresetContest} {
		want := map[string]int{protocol.PresetLong: 1, protocol.PresetContest: 3}[preset]
		configure := protocol.Command{Type: protocol.Configure, Settings: &protocol.Settings{Preset: preset}}
		table.Must("host", protocol.Order{Command: configure})
		assert.Equal(t, want, table.RulesVersion, preset)
	}
	expert := protocol.Command{Type: protocol.AddBot, Strength: protocol.Expert}
	table.Must("host", protocol.Order{Command: expert})
	table.Send("host", protocol.Start)
	for !table.Finished() {
		table.Ring()
	}
	report, err := verify.Record(table.Record, verify.Kept{})
	require.NoError(t, err)
	assert.Equal(t, 3, report.Table.RulesVersion)
}

func TestOnlyTheScoutSeesTheNextLotAndTheStoryShowsIt(t *testing.T) {
	table := gametest.New(t, 3).Create("", protocol.NewTable{Settings: contest, Seated: slices.Repeat([]protocol.Sitter{{Bot: protocol.Hard}}, 10)})
	var foreseen []int
	for seat, player := range table.Seats {
		lot := view.Private(table.State, seat).NextLot
		require.Equal(t, player.Character == protocol.Scout, lot != nil)
		foreseen = append(foreseen, lot...)
	}
	first := table.Order
	table.Ring()
	for seat := range table.Seats {
		table.Move(seat, protocol.Move{})
	}
	assert.NotEqual(t, first, table.Order)
	assert.Equal(t, foreseen, table.Order)
	assert.Equal(t, protocol.Happening{Kind: protocol.HappenedLot, Seats: foreseen}, table.Story[1].Happenings[0])
}

func TestSalvageCountsAsAWayToSurvive(t *testing.T) {
	table := gametest.New(t, 3).Create("", protocol.NewTable{Settings: contest, Seated: slices.Repeat([]protocol.Sitter{{Bot: protocol.Hard}}, 3)})
	first := table.Order[0]
	starving := &table.Seats[first]
	starving.Life, starving.Water, starving.Food, starving.Spent = 1, 0, 0, true
	assert.Len(t, table.Legal(first).Fatal, 4, "an empty boat gives nothing")
	table.Wood = 1
	assert.Equal(t, []protocol.Action{protocol.ActionWater, protocol.ActionFood, protocol.ActionBuild}, table.Legal(first).Fatal)
}

func TestOfTwoWhoBuiltAlikeTheLastToSkipBuildingStandsLower(t *testing.T) {
	table := gametest.New(t, 3).Create("", protocol.NewTable{
		Settings: protocol.Settings{Preset: protocol.PresetContest, Options: protocol.Options{Water: new(9), Food: new(9)}},
		Seated:   slices.Repeat([]protocol.Sitter{{Bot: protocol.Hard}}, 4),
	})
	lot := table.Order
	for _, gatherers := range [][]int{{lot[2], lot[3]}, {lot[1]}, {lot[0]}} {
		for seat := range table.Seats {
			action := protocol.ActionBuild
			if slices.Contains(gatherers, seat) {
				action = protocol.ActionWater
			}
			table.Move(seat, protocol.Move{Actions: []protocol.Action{action}})
		}
		for seat := range table.Seats {
			table.Move(seat, protocol.Move{})
		}
	}
	assert.Equal(t, []int{lot[2], lot[3], lot[1], lot[0]}, table.Standing(), "the first lot parts the two who built in the same rounds")
}
