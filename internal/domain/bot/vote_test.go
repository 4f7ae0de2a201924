package bot_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

// eachVote shows each vote of some contests among five hard bots, as it opens.
func eachVote(t *testing.T, games uint64, visit func(*gametest.Table)) {
	for number := range games {
		table := gametest.New(t, number).Create("", protocol.NewTable{
			Settings: protocol.Settings{Preset: protocol.PresetContest}, Seated: slices.Repeat([]protocol.Sitter{{Bot: protocol.Hard}}, 5),
		})
		for !table.Finished() {
			if table.Phase == protocol.PhaseVote {
				visit(table)
			}
			playPhase(table, -1, number)
		}
	}
}

// ballots gives the target of each yes, by voter, once the bots have heard some calls.
func ballots(table *gametest.Table, calls ...protocol.Call) map[int]int {
	yes := map[int]int{}
	for _, seat := range table.Living() {
		hard := bot.Bot{Strength: protocol.Hard}
		for _, call := range calls {
			call.Step = table.Step
			hard.Hear(call)
		}
		if move, _ := hard.Move(view.For(table.State, 0, nil, table.Seats[seat].Player), 1); move.Expel != nil {
			yes[seat] = *move.Expel
		}
	}
	return yes
}

func TestBotsAgreeOnOneNameAnnounceItAndGainByIt(t *testing.T) {
	yeses, gain := 0, 0
	eachVote(t, 30, func(table *gametest.Table) {
		yes := ballots(table)
		var announced []protocol.Call
		for voter, target := range yes {
			v := view.For(table.State, 0, nil, table.Seats[voter].Player)
			remark, _ := bot.Remark(v, protocol.Command{Expel: &target}, 1)
			require.Equal(t, table.Seats[target].Player, remark.Player)
			announced = append(announced, protocol.Call{Speaker: voter, Expel: &target})
			require.Equal(t, *announced[0].Expel, target, "with two names, a stray ballot could choose between them")
			yeses++
			gain += bot.Foresee(v, protocol.Move{Expel: &target}, 100, 1).Won - bot.Foresee(v, protocol.Move{}, 100, 1).Won
		}
		require.Equal(t, yes, ballots(table, announced...), "their own calls change nothing")
	})
	require.Greater(t, yeses, 50)
	assert.Positive(t, gain/yeses, "points that a yes gains, on average")
}

func TestOneBallotCannotChooseWhoIsExpelled(t *testing.T) {
	carried := 0
	eachVote(t, 40, func(table *gametest.Table) {
		yes := ballots(table)
		for _, stray := range table.Living() {
			for _, named := range table.Legal(stray).Targets {
				if picked, carries := pickedIf(t, table, yes, stray, named); carries {
					carried++
					require.Contains(t, slices.Collect(maps.Values(yes)), picked, "seat %d chose, at step %d", stray, table.Step)
				}
			}
		}
	})
	assert.Greater(t, carried, 100)
}

// pickedIf counts a vote on a copy of the table, with one seat's ballot changed.
func pickedIf(t *testing.T, table *gametest.Table, yes map[int]int, stray, named int) (picked int, carries bool) {
	if len(yes) == 0 && len(table.Living()) > 3 {
		return 0, false
	}
	state := *table.State
	state.Seats, state.Story = slices.Clone(state.Seats), slices.Clone(state.Story)
	state.OnLine(nil)
	for _, seat := range table.Living() {
		var ballot protocol.Move
		if target, votes := yes[seat]; seat == stray {
			ballot.Expel = &named
		} else if votes {
			ballot.Expel = &target
		}
		decided, err := state.Submit(state.MoveRequest(seat, ballot))
		require.NoError(t, err)
		for _, event := range decided {
			if counted, is := event.(*events.VoteCounted); is && counted.Picked != nil {
				return *counted.Picked, true
			}
		}
	}
	return 0, false
}

func TestACallTalksRoundOnlyThoseWhomItServes(t *testing.T) {
	calls, joined, talkedOut, gain := 0, 0, 0, 0
	eachVote(t, 30, func(table *gametest.Table) {
		before, standing := ballots(table), table.Standing()
		speaker, target := standing[len(standing)-2], standing[1]
		if speaker == target {
			return
		}
		calls++
		for voter, named := range ballots(table, protocol.Call{Speaker: speaker, Expel: &target}) {
			if was, voted := before[voter]; voter != speaker && (!voted || was != named) {
				require.Equal(t, target, named)
				v := view.For(table.State, 0, nil, table.Seats[voter].Player)
				joined++
				gain += winsWithout(v, target) - winsWithout(v, -1)
			}
		}
		if len(before) > 1 && len(ballots(table, protocol.Call{Speaker: standing[0]})) == 0 {
			talkedOut++
		}
	})
	t.Logf("%d calls: %d bots joined and gained %d, %d motions were dropped", calls, joined, gain, talkedOut)
	require.Greater(t, joined, 20)
	assert.Less(t, joined, calls, "most calls move nobody")
	assert.Positive(t, gain/joined, "points that they gain, on average")
	assert.Greater(t, talkedOut, 5)
}

// winsWithout counts the wins in 100 games from a vote, had a seat been expelled.
func winsWithout(v protocol.View, gone int) int {
	// In a first round bots hold no vote of their own.
	v.Round = 1
	v.Standing = slices.DeleteFunc(slices.Clone(v.Standing), func(seat int) bool { return seat == gone })
	return bot.Foresee(v, protocol.Move{}, 100, 1).Won
}
