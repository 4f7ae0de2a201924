package app_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestAKillInTheMiddleOfAVoteLosesNoBallot(t *testing.T) {
	t.Parallel()
	server := apptest.StartProcess(t)
	game, players := server.Game(5, object{"preset": "long", "options": object{"max_rounds": 2}})
	for _, player := range players {
		player.Send(game, choose(1, "food")).OK()
	}
	ballot := object{"id": "ballot", "type": "vote", "step": 2, "expel": 4}
	var versions []int
	for _, player := range players[:3] {
		versions = append(versions, player.Send(game, ballot).Version())
	}
	server.Restart()

	for i, player := range players[:3] {
		assert.Equal(t, &protocol.Move{Expel: new(4)}, player.View(game).You.Move)
		assert.Equal(t, versions[i], player.Send(game, ballot).Version())
	}
	for _, player := range players[3:] {
		player.Send(game, object{"type": "vote", "step": 2, "expel": nil}).OK()
	}
	want := 0
	view := players[0].View(game)
	for _, seat := range view.Seats[:3] {
		want++
		if seat.Character == protocol.Elder {
			want++
		}
	}
	var named []int
	for _, happening := range view.Story[0].Happenings {
		if happening.Kind == protocol.HappenedVote {
			named = happening.Named
		}
	}
	assert.Equal(t, []int{0, 0, 0, 0, want}, named)
	require.NotNil(t, server.Finish(game, players...).Ending)
}

func TestADeadlineThatPassesWhileWeAreDownCostsNobodyAMove(t *testing.T) {
	t.Parallel()
	server := apptest.StartProcess(t)
	game, players := server.Game(3, object{"timers": object{"choose": 5}})
	before := players[0].View(game)
	server.Kill()
	killedAt := time.Now()
	apptest.Until(t, "the deadline has passed", func() bool { return time.Now().After(before.Deadline.Add(time.Second)) })
	downFor := time.Since(killedAt)
	server.Restart()

	after := players[0].Await(game, func(view protocol.View) bool { return view.Version > before.Version })
	assert.Equal(t, before.Step, after.Step)
	assert.GreaterOrEqual(t, after.Deadline.Sub(*before.Deadline), downFor+10*time.Second)
	players[0].Send(game, choose(before.Step, "build")).OK()
}
