package botrunner_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/botrunner"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/gametest"
)

// closeRace is a vote shortly before the boat sails. Two bots lead, a person holds the last seat, and two bots are just behind.
func closeRace(t *testing.T) (table *gametest.Table, person int) {
	table = gametest.New(t, 1).Create("me", protocol.NewTable{
		Settings: protocol.Settings{Preset: protocol.PresetContest}, Bots: slices.Repeat([]protocol.Strength{protocol.Hard}, 4),
	})
	table.Send("me", protocol.Start)
	for seat := range table.Seats {
		table.Seats[seat].Character = protocol.Lookout
		table.Move(seat, protocol.Move{Actions: []protocol.Action{protocol.ActionBuild}})
	}
	person, _ = table.SeatOf("me")
	table.Round, table.Wood = 6, table.Rules.BoatWood-3
	table.FirstLot = slices.Insert(slices.DeleteFunc(table.Living(), func(seat int) bool { return seat == person }), 2, person)
	return table, person
}

func TestBotsAnnounceTheirBallotsAndAgainWhenTalkedRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table, person := closeRace(t)
		posted, said := make(chan bus.Command, 100), make(chan protocol.Command, 100)
		var hear func(protocol.Call)
		runner := botrunner.New(
			func(command bus.Command) error { posted <- command; return nil },
			func(_ context.Context, _, _ string, command protocol.Command) error { said <- command; return nil },
			func(listener func(protocol.Call)) (func(), error) { hear = listener; return func() {}, nil },
			botrunner.NewExperts(1), slog.New(slog.DiscardHandler),
		)
		go func() { _ = runner.Run(t.Context()) }()
		// settle applies what the bots send while they seem to think, and counts their yeses and their calls.
		settle := func() (yes, calls int) {
			runner.Observe(coordinator.Change{Fold: &decider.Fold{State: table.State}})
			time.Sleep(1500 * time.Millisecond)
			synctest.Wait()
			for len(posted) > 0 {
				var order protocol.Order
				command := <-posted
				require.NoError(t, json.Unmarshal(command.Body, &order))
				table.Must(command.By, order)
			}
			runner.Observe(coordinator.Change{Fold: &decider.Fold{State: table.State}})
			for len(said) > 0 {
				if phrase := (<-said).Phrase; phrase == protocol.PhraseExpel || phrase == protocol.PhraseVoteNo {
					calls++
				}
			}
			for _, seat := range table.Seats {
				if seat.Move != nil && seat.Move.Expel != nil {
					yes++
				}
			}
			return yes, calls
		}

		yes, calls := settle()
		require.GreaterOrEqual(t, yes, 2)
		assert.Equal(t, yes, calls)
		hear(protocol.Call{Game: table.ID, Step: table.Step - 1, Speaker: person})
		still, calls := settle()
		assert.Equal(t, [2]int{yes, 0}, [2]int{still, calls}, "a call of another phase counts for nothing")
		for _, speaker := range table.FirstLot[1:3] {
			hear(protocol.Call{Game: table.ID, Step: table.Step, Speaker: speaker})
		}
		hear(protocol.Call{Game: table.ID, Step: table.Step, Speaker: table.FirstLot[0]})
		left, calls := settle()
		assert.Zero(t, left, "a motion that three refuse cannot carry")
		assert.GreaterOrEqual(t, calls, yes)
	})
}

func TestAQuickPhraseInAVoteReachesTheBots(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	me := server.SignUp("Me")
	game := me.Create(apptest.Object{"preset": "contest", "bots": []string{"hard", "hard"}, "timers": apptest.Object{"choose": 2}})
	heard := make(chan protocol.Call, 10)
	stop, err := chat.Calls.Subscribe(server.Bus, game, func(call protocol.Call) { heard <- call })
	require.NoError(t, err)
	defer stop()
	me.Send(game, apptest.Object{"type": "start"}).OK()
	me.Send(game, apptest.Object{"type": "choose", "step": 1, "actions": []string{"build"}})
	v := me.Await(game, func(v protocol.View) bool { return v.Phase == protocol.PhaseVote })
	other := v.You.Legal.Targets[0]
	for _, phrase := range []string{"thanks", "expel"} {
		me.Send(game, apptest.Object{"type": "say", "phrase": phrase, "player": v.Seats[other].Player}).OK()
	}
	me.Send(game, apptest.Object{"type": "say", "phrase": "vote_no"}).OK()
	assert.Equal(t, protocol.Call{Game: game, Step: v.Step, Speaker: v.You.Seat, Expel: &other}, <-heard)
	assert.Equal(t, protocol.Call{Game: game, Step: v.Step, Speaker: v.You.Seat}, <-heard)
}
