package app_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/play/quickmatch"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func seekMatch(seeker *apptest.Client) (status quickmatch.Status) {
	seeker.Do(http.MethodPut, "/v1/quick-match", nil).OK().Into(&status)
	return status
}

func awaitMatch(t *testing.T, seeker *apptest.Client) protocol.View {
	t.Helper()
	var game string
	apptest.Until(t, "a table is made", func() bool {
		game = seekMatch(seeker).Game
		return game != ""
	})
	return seeker.View(game)
}

func TestQuickMatchSeatsSixStrangersAndGivesTheSeventhBots(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	var seekers []*apptest.Client
	for _, name := range []string{"Ava", "Ben", "Cyrus", "Dara", "Eli", "Farah", "Gil"} {
		seekers = append(seekers, server.SignUp(name))
	}
	calls := seekers[0].Stream("/v1/me/stream")
	leaver := server.SignUp("Leaver")
	first := seekMatch(leaver)
	assert.Equal(t, quickmatch.Status{Waiting: 1, StartsIn: 12, Commitment: first.Commitment}, first)
	assert.Len(t, first.Commitment, 64)
	leaver.Do(http.MethodDelete, "/v1/quick-match", nil).Expect(http.StatusNoContent)
	for _, seeker := range seekers {
		seekMatch(seeker)
	}

	var call struct{ Game string }
	calls.Next("table", &call)
	for _, seeker := range seekers[:6] {
		view := awaitMatch(t, seeker)
		assert.Equal(t, call.Game, view.Game)
		require.NotNil(t, view.You)
	}

	alone, bots := awaitMatch(t, seekers[6]), 0
	for _, seat := range alone.Seats {
		if seat.Bot {
			bots++
		}
	}
	assert.Equal(t, 5, bots)
	assert.Equal(t, protocol.PhaseChoose, alone.Phase)
	assert.Equal(t, protocol.OriginQuickMatch, alone.Origin.Kind)
}
